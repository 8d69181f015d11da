title: A thrown ball
params:
  speed: {min: 12, max: 22}
  angle: {min: 30, max: 60, step: 5}
prompt: |
  A ball leaves level ground at {{ speed }} m/s, at {{ angle }}° above the horizontal.
  Take $g = 9.81$ m/s², and ignore the air.
figures:
  - alt: The first part of the ball's path, which climbs from the origin and bends downwards.
    curves:
      path: "lambda x: height_at(x, speed, angle)"
    x: {label: distance (m), min: 0, max: 8}
    y: {label: height (m)}
parts:
  rise:
    type: number
    prompt: What is the vertical component of its velocity at launch?
    answer: upward(speed, angle)
    sigfigs: 3
    unit: m/s
    mistakes:
      - answer: forward(speed, angle)
        feedback: That is the horizontal component. The vertical one is opposite the angle.
        code: cosine-for-sine
  time:
    type: number
    prompt: How long is it in the air?
    answer: flight_time(rise)
    sigfigs: 3
    unit: s
  distance:
    type: number
    prompt: How far away does it land?
    answer: forward(speed, angle) * time
    sigfigs: 3
    unit: m
    points: 2
hints:
  - Treat the vertical and the horizontal motion separately. Only the time is shared.
solution: |
  The ball rises at ${{ speed }} \sin {{ angle }}^\circ = {{ rise | sigfigs(3) }}$ m/s, which gravity
  reverses in {{ time | sigfigs(3) }} s. All that time it moves forward at
  {{ forward(speed, angle) | sigfigs(3) }} m/s, so it lands {{ distance | sigfigs(3) }} m away.
require:
  - angle != 45
