<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for path, questions in categories.items() %}
  <question type="category">
    <category><text>{{ path }}</text></category>
  </question>
{% for question in questions %}
  <question type="cloze">
    <name><text>{{ question.name }}</text></name>
    <questiontext format="html">
      <text>{{ question.text }}</text>
{% for name, data in question.files.items() %}
      <file name="{{ name }}" path="/" encoding="base64">{{ data }}</file>
{% endfor %}
    </questiontext>
    <generalfeedback format="html"><text>{{ question.solution }}</text></generalfeedback>
    <penalty>0</penalty>
  </question>
{% endfor %}
{% endfor %}
</quiz>
