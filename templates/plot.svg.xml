{% from "plot-parts.svg.xml" import labels, lines, pen, write %}
{% set left, top, right, bottom, x, y = axes.frame %}
<svg xmlns="http://www.w3.org/2000/svg" width="{{ width }}" height="{{ axes.height }}" viewBox="0 0 {{ width }} {{ axes.height }}">
<defs>
<clipPath id="frame"><rect x="{{ left }}" y="{{ top }}" width="{{ right - left }}" height="{{ bottom - top }}"/></clipPath>
{{ glyphs }}
</defs>
{# Opaque, so that it reads the same on a dark page. #}
<rect width="100%" height="100%" fill="white"/>
<g fill="none">
{{ lines | reused(axes) -}}
<g {% if clipped %}clip-path="url(#frame)" {% endif %}stroke-linejoin="round">
{% for stroke, path in paths %}
<path {{ pen(stroke) }} d="{{ path }}"/>
{% endfor %}
</g>
</g>
{{ labels | reused(axes, size) -}}
{% for entry in legend %}
<path {{ pen(entry.stroke) }} d="M{{ (entry.x - sample) | round(1) }},{{ (entry.y - size / 4) | round(1) }}h{{ sample - 8 }}"/>
{{ write(entry.label, entry.x, entry.y) }}
{% endfor %}
{% for cx, cy in rings %}<circle cx="{{ cx }}" cy="{{ cy }}" r="3" fill="white" stroke="#1a1a1a" stroke-width="1.3"/>{% endfor %}
{% for label, at, baseline, _ in names %}
<rect x="{{ (at - 1) | round(1) }}" y="{{ (baseline - label.ascent - 1) | round(1) }}" width="{{ (label.width + 2) | round(1) }}" height="{{ (label.ascent + label.descent + 2) | round(1) }}" fill="white" opacity=".8"/>
{{ write(label, at, baseline) }}
{% endfor %}
{% for cx, cy in dots %}<circle cx="{{ cx }}" cy="{{ cy }}" r="4.7" fill="#1a1a1a" stroke="white" stroke-width="1.3"/>{% endfor %}
</svg>
