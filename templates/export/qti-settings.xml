<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ id }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{{ bank.title }}</title>
  <description>Each question draws its own numbers, so read them afresh every time.</description>
  <quiz_type>assignment</quiz_type>
  <points_possible>{{ points }}</points_possible>
  <shuffle_answers>false</shuffle_answers>
  <scoring_policy>keep_highest</scoring_policy>
  <hide_results>{{ "always" if bank.quiz.reveal == "nothing" else "" }}</hide_results>
  <show_correct_answers>{{ "true" if bank.quiz.reveal == "solution" else "false" }}</show_correct_answers>
</quiz>
