{% macro material(html) %}<material><mattext texttype="text/html">{{ html }}</mattext></material>{% endmacro %}
{% macro field(label, entry) %}<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>{% endmacro %}
{% macro equal(value) %}<varequal respident="response1">{{ value }}</varequal>{% endmacro %}
{% macro right() %}<respcondition continue="No"><conditionvar>{{ caller() }}</conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>{% endmacro %}
{% macro remark(id) %}<respcondition continue="Yes"><conditionvar>{{ caller() }}</conditionvar><displayfeedback feedbacktype="Response" linkrefid="{{ id }}_fb"/></respcondition>{% endmacro %}
{% macro feedback(id, html) %}<itemfeedback ident="{{ id }}_fb"><flow_mat>{{ material(html) }}</flow_mat></itemfeedback>{% endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ id }}" title="{{ bank.title }}">
<section ident="root_section">
{% for group in groups %}
<section ident="{{ group.id }}" title="{{ group.title }}">
  <selection_ordering>
    <selection>
      <selection_number>1</selection_number>
      <selection_extension><points_per_item>{{ group.points }}</points_per_item></selection_extension>
    </selection>
  </selection_ordering>
{% for item in group.items %}
  <item ident="{{ item.id }}" title="{{ item.title }}">
    <itemmetadata><qtimetadata>{{ field("question_type", item.type) }}{{ field("points_possible", group.points) }}</qtimetadata></itemmetadata>
    <presentation>
      {{ material(item.text) }}
{% if item.type.startswith("multiple") %}
      <response_lid ident="response1" rcardinality="{{ 'Multiple' if item.type == 'multiple_answers_question' else 'Single' }}">
        <render_choice>
{% for option in item.options %}
          <response_label ident="{{ option.id }}">{{ material(option.text) }}</response_label>
{% endfor %}
        </render_choice>
      </response_lid>
{% else %}
      <response_str ident="response1" rcardinality="Single">
        <render_fib fibtype="{{ 'Decimal' if item.ranges else 'String' }}"><response_label ident="answer1"/></render_fib>
      </response_str>
{% endif %}
    </presentation>
    <resprocessing>
      <outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
{% if item.solution %}
      {% call remark("general") %}<other/>{% endcall +%}
{% endif %}
{% for option in item.options if option.feedback %}
      {% call remark(option.id) %}{{ equal(option.id) }}{% endcall +%}
{% endfor %}
{% for low, high in item.ranges %}
      {% call right() %}<vargte respident="response1">{{ low }}</vargte><varlte respident="response1">{{ high }}</varlte>{% endcall +%}
{% endfor %}
{% if item.type == "multiple_choice_question" %}
{% for option in item.options if option.right %}
      {% call right() %}{{ equal(option.id) }}{% endcall +%}
{% endfor %}
{% elif item.type == "multiple_answers_question" %}
      {% call right() %}<and>{% for option in item.options %}{% if option.right %}{{ equal(option.id) }}{% else %}<not>{{ equal(option.id) }}</not>{% endif %}{% endfor %}</and>{% endcall +%}
{% elif item.type == "short_answer_question" %}
      {% call right() %}{% for option in item.options if option.right %}{{ equal(option.text) }}{% endfor %}{% endcall +%}
{% endif %}
    </resprocessing>
{% if item.solution %}
    {{ feedback("general", item.solution) }}
{% endif %}
{% for option in item.options if option.feedback %}
    {{ feedback(option.id, option.feedback) }}
{% endfor %}
  </item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
