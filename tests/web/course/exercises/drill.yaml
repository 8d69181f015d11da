title: A drill
params:
  c: {min: 1001, max: 9999, step: 1}
prompt: Let $c = {{ c }}$.
parts:
  product: {type: number, prompt: $13c$, answer: 13 * c}
solution: 'SECRET-SOLUTION: $13c = {{ product }}$.'
