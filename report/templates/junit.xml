<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="{{ run.suite }}" tests="{{ run.cases.len() + threshold.iter().count() }}" failures="{{ self.count("failure") }}" errors="{{ self.count("error") }}" skipped="{{ run.skipped }}" time="{{ "{:.3}"|format(run.seconds) }}">
{%- for case in run.cases %}
    <testcase classname="flitwise" name="{{ case.name }}" time="{{ "{:.3}"|format(case.seconds) }}"
  {%- if let Some(cause) = case.cause %}>
    {%- let element = Self::element(case) %}
      <{{ element }}{% if case.has_failed() %} type="{{ case.verdict }}"{% endif %} message="{{ cause.lines().next().unwrap_or_default() }}">{{ case.story() }}</{{ element }}>
    </testcase>
  {%- else %}/>
  {%- endif %}
{%- endfor %}
{%- if let Some(shortfall) = threshold %}
    <testcase classname="flitwise" name="coverage">
  {%- if let Some(cause) = shortfall %}<failure type="coverage" message="{{ cause }}"/>{% endif -%}
    </testcase>
{%- endif %}
  </testsuite>
</testsuites>

