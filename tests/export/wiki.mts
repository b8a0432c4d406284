// A small wiki with two communities, one of whose pages tries to run and load things.
export const MARKUP = '<img src=x onerror="window.ran=1"></script><b>&amp;';

export const WIKI = {
  "raw/Report.md": "Ada Quill has worked at Orbis since 2019.\n\nThe watchman kept a diary.\n",
  "wiki/schema.md": "---\nlanguage: English\n---\n",
  "wiki/Ada Quill.md": `---
type: entity
description: An engineer.
---
Ada Quill works at [[Orbis]].[^c-1] She studies [[Turbine|turbines]].

[^c-1]: [[raw/Report|Report]]: “Ada Quill has worked at Orbis since 2019.”
`,
  "wiki/Orbis.md": `It makes the [[Turbine]] and a [[Trap]].

| Site | Cost |
|---|---|
| Skerry | 1,200 |
| Ayre | 95 |
| Holm | 310.5 |

\`\`\`python
def power(speed):
    return 0.5 * 1025 * speed ** 3 if speed < 4 else 0
\`\`\`

$$
P = \\frac{1}{2} \\rho A v^3
$$
`,
  "wiki/Turbine.md": "It turns with the tide. Its noise drives off the [[Seal]]. 潮汐发电。\n",
  "wiki/Seal.md": "It hunts [[Salmon]] near the [[Kelp]].\n",
  "wiki/Salmon.md": "It hides in [[Kelp]] by the café.\n",
  "wiki/Kelp.md":
    "A seaweed. It grows as $\\frac{x^2}{2}$, not $\\href{https://example.org}{y}$.\n\n![[kelp.svg|A frond]]\n",
  "wiki/kelp.svg":
    '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><rect width="40" height="20"/></svg>',
  "wiki/Trap.md": `---
title: ${JSON.stringify(MARKUP)}
description: ${JSON.stringify(MARKUP)}
---
<script>window.ran = 2</script>

[Run](javascript:window.ran=3) ![pixel](http://127.0.0.1:9/pixel.png) <svg onload="window.ran=4"> [[Ada Quill]]
`,
};
