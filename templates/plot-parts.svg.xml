{% macro write(label, x, y, turn="") %}
<g transform="translate({{ x | round(1) }} {{ y | round(1) }}){{ turn }}">
{%- if label.text %}<text font-size="{{ label.size }}" font-family="serif">{{ label.text }}</text>{% else %}{{ label.svg }}{% endif -%}
</g>
{%- endmacro %}
{% macro pen(stroke) %}stroke="{{ stroke.colour }}" stroke-width="{{ stroke.width }}" stroke-dasharray="{{ stroke.dashes }}"{% endmacro %}
{# The axes' lines and their labels are often the same for a whole class. #}
{% macro lines(axes) %}
{% set left, top, right, bottom, x, y = axes.frame %}
<path stroke="#ddd" stroke-width=".8" d="
{%- for tick in axes.x_ticks %}M{{ tick.at }},{{ top }}V{{ bottom }}{% endfor %}
{%- for tick in axes.y_ticks %}M{{ left }},{{ tick.at }}H{{ right }}{% endfor %}"/>
{% if x.low < 0 < x.high %}<path stroke="#888" d="M{{ axes.frame.across(0) }},{{ top }}V{{ bottom }}"/>{% endif %}
{% if y.low < 0 < y.high %}<path stroke="#888" d="M{{ left }},{{ axes.frame.down(0) }}H{{ right }}"/>{% endif %}
<path stroke="black" d="M{{ left }},{{ top }}V{{ bottom }}H{{ right }}
{%- for tick in axes.x_ticks %}M{{ tick.at }},{{ bottom }}v5{% endfor %}
{%- for tick in axes.y_ticks %}M{{ left }},{{ tick.at }}h-5{% endfor %}"/>
{% endmacro %}
{% macro labels(axes, size) %}
{% set left, top, right, bottom, x, y = axes.frame %}
{% for tick in axes.x_ticks %}{{ write(tick.label, tick.at - tick.label.width / 2, bottom + size + 5) }}{% endfor %}
{% for tick in axes.y_ticks %}{{ write(tick.label, left - tick.label.width - 8, tick.at + size / 3) }}{% endfor %}
{{ write(axes.x_label, (left + right - axes.x_label.width) / 2, axes.height - 8 - axes.x_label.descent) }}
{{ write(axes.y_label, 6 + axes.y_label.ascent, (top + bottom + axes.y_label.width) / 2, " rotate(-90)") }}
{% endmacro %}
