radian-mode:
  replace: upward
  with: speed * sin(angle)
  feedback: Your calculator is in radian mode. The angle is in degrees.
way-up-only:
  replace: flight_time
  with: flight_time(rise) / 2
  feedback: That is the time to the top. The ball has to come down again.
