title: Slopes and derivatives
exercises:
  - steepness-along-a-curve
  - shrinking-nudge
  - saturation
  - tanh-derivative
  - slope-from-output
  - tanh-or-sigmoid-steeper
  - relu-derivatives
  - prelu-slope-in-a
  - name-the-slope-curves
