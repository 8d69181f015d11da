"""The bundled course's exercises, solved without its reference."""

from math import atanh, cosh, exp, log, prod, tanh


def sig(z):
    return 1 / (1 + exp(-z))


def dsig(z):
    return exp(-z) / (1 + exp(-z)) ** 2


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def shares(values):
    return [value / sum(values) for value in values]


def network(p, f):
    a1 = f(p.w11 * p.x1 + p.w12 * p.x2 + p.b1)
    a2 = f(p.w21 * p.x1 + p.w22 * p.x2 + p.b2)
    z = p.v1 * a1 + p.v2 * a2 + p.c
    return {"a1": a1, "a2": a2, "z": z, "p": sig(z)}


def slope(f, at):
    return (f(at + 1e-6) - f(at - 1e-6)) / 2e-6


def loss(u, y):
    return log(1 + exp(-u if y else u))


def hidden_sums(p):
    return [dot(row, p.x) + b for row, b in zip([p.first, [p.w21, p.w22]], p.b, strict=True)]


def forward_pass(p):
    z1, z2 = hidden_sums(p)
    u = p.v1 * tanh(z1) + p.v2 * tanh(z2) + p.c
    return {"z": [z1, z2], "a": [tanh(z1), tanh(z2)], "p": sig(u), "loss": loss(u, p.y)}


def relu_pass(p):
    z1, _ = hidden_sums(p)
    error = slope(lambda z: loss(p.v1 * z + p.c, p.y), z1)
    weights = [[error * x for x in p.x], [0, 0]]
    return {"p": sig(p.v1 * z1 + p.c), "errors": [error, 0], "weights": weights}


def nudged_pass(p):
    def at(w):
        return loss(p.v1 * tanh(w * p.x1 + p.rest) + p.other, 0)

    before, after = at(p.w), at(p.w + p.h)
    estimate = (after - before) / p.h
    return {"before": before, "after": after, "estimate": estimate, "exact": slope(at, p.w)}


def stepped(p, rate):
    rows = zip([p.first, [p.w21, p.w22]], [p.d1, p.d2], strict=True)
    return [[w - rate * d * x for w, x in zip(row, p.x, strict=True)] for row, d in rows]


SOLUTIONS = {
    "one-neuron": lambda p: {"z": dot(p.w, p.x) + p.b, "p": sig(dot(p.w, p.x) + p.b)},
    "tanh-value": lambda p: {"value": 2 * sig(2 * p.z) - 1, "mirrored": tanh(-p.z)},
    "relu-family": lambda p: {
        name: [max(z, factor * z) for z in p.zs]
        for name, factor in {"plain": 0, "leaky": 0.01, "learned": p.a}.items()
    },
    "sigmoid-backwards": lambda p: {"edge": -log(1 / p.p - 1)},
    "linear-collapse": lambda p: {
        "weight": p.w2 * (p.w1 + p.b1) - p.w2 * p.b1,
        "bias": p.b2 + p.b1 * p.w2,
        "deeper": "Straight lines only",
    },
    "relu-bends": lambda p: {
        "flat": f"x <= {-p.b}/{p.w}",
        "active": f"{p.v * p.w}x + ({p.v * p.b + p.c})",
    },
    "steepness-along-a-curve": lambda p: {
        "ranking": sorted("PQRS", key=lambda letter: -dsig(p.zs["PQRS".index(letter)]))
    },
    "shrinking-nudge": lambda p: {
        "nudges": {
            row: {"after": tanh(p.z + h), "slope": (tanh(p.z + h) - tanh(p.z)) / h}
            for row, h in {"large": 1, "medium": 0.5, "small": 0.1}.items()
        },
        "limit": cosh(p.z) ** -2,
    },
    "saturation": lambda p: {
        "first": sig(p.near + 1) - sig(p.near),
        "second": sig(p.far + 1) - sig(p.far),
        "term": "Saturated.",
    },
    "tanh-derivative": lambda p: {"derivative": "sech(z)^2", "steepest": 4},
    "slope-from-output": lambda p: {
        "sigmoid_neuron": dsig(log(p.s / (1 - p.s))),
        "tanh_neuron": (1 - p.t) * (1 + p.t),
    },
    "tanh-or-sigmoid-steeper": lambda p: {
        "slopes": {
            row: {"of-sigmoid": dsig(z), "of-tanh": cosh(z) ** -2} for row, z in vars(p).items()
        }
    },
    "relu-derivatives": lambda p: {
        "plain": "step(z)",
        "leaky": f"{p.alpha} if z < 0 else 1",
        "learned": "a + (1 - a)step(z)",
    },
    "prelu-slope-in-a": lambda p: {
        "before": p.z0 / 4,
        "after": p.z0 / 4 + p.z0 * p.h,
        "slope": p.z0,
        "general": "z if z <= 0 else 0",
    },
    "chain-of-slopes": lambda p: {"overall": prod(p.slopes), "moved": prod(p.slopes) * p.nudge},
    "chain-rule-neuron": lambda p: {
        "derivative": f"({p.x})(s - s^2)",
        "value": (sig(p.x * (p.w0 + 1e-7) + p.b) - sig(p.x * p.w0 + p.b)) / 1e-7,
    },
    "vanishing-gradient": lambda p: {
        "best": f"1/{4**p.depth}",
        "typical": dsig(p.z) ** p.depth,
        "rectified": "100%",
    },
    "dead-neuron": lambda p: {
        "sums": sorted(p.w * x + p.b for x in p.xs),
        "gradient": 0,
        "alive": f"b > {-p.w * max(p.xs)}",
    },
    "leak-to-the-rescue": lambda p: {
        "output": (p.w * p.x + p.b) / 100,
        "gradient": p.g * p.x / 100,
        "updated": p.w - p.rate * p.g * p.x / 100,
    },
    "zero-centring": lambda p: {
        "with_sigmoid": [sig(z) * p.g for z in p.zs],
        "with_tanh": [tanh(z) * p.g for z in p.zs],
    },
    "softmax-two-classes": lambda p: {"p": sig(p.cat - p.dog), "inside": "-(y - x)"},
    "softmax-large-scores": lambda p: {"probabilities": shares([exp(x) for x in p.extra])},
    "softmax-derivative": lambda p: {
        "own": "e^x (e^y + e^z)/(e^x + e^y + e^z)^2",
        "other": "-e^(x + y)/(e^x + e^y + e^z)^2",
    },
    "softmax-jacobian": lambda p: {
        "jacobian": {
            f"s{i}": {f"x{j}": a - a * a if i == j else -a * b for j, b in enumerate(s, 1)}
            for s in [[p.s1, p.s2, 1 - p.s1 - p.s2]]
            for i, a in enumerate(s, 1)
        }
    },
    "scaled-ranges": lambda p: {
        "with_sigmoid": "({}, {})".format(*sorted(p.shifts[0] + p.scales[0] * y for y in (0, 1))),
        "with_tanh": "({}, {})".format(*sorted(p.shifts[1] + p.scales[1] * y for y in (-1, 1))),
        "with_relu": f"y {'>=' if p.scales[2] > 0 else '<='} {p.shifts[2]}",
    },
    "three-layers": lambda p: {
        "weight": prod(p.w),
        "bias": dot(p.b, [p.w[1] * p.w[2], p.w[2], 1]),
    },
    "two-corners": lambda p: {
        "between": f"{p.v[0]}x + ({p.c - p.v[0] * p.left})",
        "beyond": f"{sum(p.v)}x + ({p.c - dot(p.v, [p.left, p.right])})",
    },
    "prelu-step": lambda p: {
        "output": p.a * p.z,
        "gradient": p.g * p.z,
        "updated": p.a - p.rate * p.g * p.z,
    },
    "four-paths": lambda p: {
        "fractions": (
            kept := [slope**depth for slope, depth in zip(p.slopes, p.depths, strict=True)]
        ),
        "ranking": sorted("PQRS", key=lambda letter: -kept["PQRS".index(letter)]),
    },
    "nearly-dead": lambda p: {
        "sums": [p.w * x + p.b for x in p.xs],
        "gradient": sum(x for x in p.xs if p.w * x + p.b > 0),
        "dead": f"b <= {min(-p.w * x for x in p.xs):.10g}",
    },
    "softmax-response": lambda p: {
        "probabilities": (before := shares([exp(x) for x in p.scores])),
        "slopes": [
            (shares([exp(x + 1e-7 * (j == p.k)) for j, x in enumerate(p.scores, 1)])[i] - s) / 1e-7
            for i, s in enumerate(before)
        ],
    },
    "forward-to-the-loss": forward_pass,
    "output-error": lambda p: {
        "by_p": "(p - y)/(p - p^2)",
        "by_u": "-(y - p)",
        "value": slope(lambda u: loss(u, p.label), log(p.forecast / (1 - p.forecast))),
    },
    "output-gradients": lambda p: {
        "bias": p.p - p.y,
        "weights": [(p.p - p.y) * a for a in (p.a1, p.a2)],
    },
    "hidden-errors": lambda p: {
        "outputs": [p.error * p.v1, p.error * p.v2],
        "slopes": (slopes := [slope(tanh, atanh(a)) for a in (p.a1, p.a2)]),
        "sums": [p.error * p.v1 * slopes[0], p.error * p.v2 * slopes[1]],
    },
    "weight-gradients": lambda p: {
        "weights": [[d * x for x in p.x] for d in (p.d1, p.d2)],
        "inputs": [p.d1 * p.first[0] + p.d2 * p.w21, p.d1 * p.first[1] + p.d2 * p.w22],
    },
    "backward-through-relu": relu_pass,
    "descent-step": lambda p: {
        "updated": stepped(p, p.rate),
        "moved": [-p.rate * d * dot(p.x, p.x) for d in (p.d1, p.d2)],
    },
    "check-by-nudging": nudged_pass,
    "which-way-is-down": lambda p: {
        "level": [3 * p.g2, -3 * p.g1],
        "step": [round(-p.drop * g / (p.g1**2 + p.g2**2), 3) for g in (p.g1, p.g2)],
    },
    "layer-in-matrix-form": lambda p: {
        "sums": (errors := f"diag({'1 - a.^2' if p.f == 'tanh' else 'a - a.^2'}) g"),
        "weights": f"outer({errors}, x)",
        "inputs": "Wᵀδ",
    },
    "network-in-matrix-form": lambda p: {
        "output": f"{2 * p.decay}v - (y - p) tanh(Wx + b)",
        "hidden": f"(p - y) * np.outer(v * (1 - a**2), x) + {2 * p.decay} * W",
    },
    "batch-gradient": lambda p: {
        "gradient": "(1/n) Σ_i (p_i - y_i) A_i",
        "value": [(dot(a, p.forecasts) - dot(a, p.labels)) / 4 for a in (p.first, p.second)],
    },
    "sigmoid-step-by-step": lambda p: {
        "slope": f"-s^2 * (-{p.k}e^(-{p.k}z))\n= {p.k}e^({p.k}z)/(1 + e^({p.k}z))^2",
        "from_output": f"e^(-{p.k}z) = 1/s - 1\nds/dz = {p.k}s^2 (1/s - 1)\n= {p.k}(s - s^2)",
    },
    "softplus-from-sigmoid": lambda p: {
        "integral": f"z + ln(1 + e^(-{p.k}z))/{p.k} + C",
        "area": sum(sig(p.k * p.end * (n + 0.5) / 1000) for n in range(1000)) * p.end / 1000,
    },
    "decision-boundary": lambda p: {
        "region": f"p > 0.5\nz > 0\nx2 < ({p.w1}x1 + ({p.b}))/{-p.w2}",
        "cautious": f"{p.w1}x1 - {-p.w2}x2 + ({p.b}) + ln(100/{p.percent} - 1) >= 0",
    },
    "choose-hidden": lambda p: {"first": "ReLU", "small": "tanh"},
    "activation-facts": lambda p: {"saturating": "tanh, sigmoid", "cheapest": "relu"},
}
