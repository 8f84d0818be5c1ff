#ifndef TALLYMARK_RENDER_PAGE_STYLE_H_
#define TALLYMARK_RENDER_PAGE_STYLE_H_

namespace tallymark::render::page {

// The colours of lines are those of Okabe and Ito, which most colour-blind readers
// can tell apart.
inline constexpr const char* kStyle = R"(
:root { color-scheme: light dark; --page: #f5f6f8; --paper: #fff; --ink: #1b2430;
  --faint: #5b6675; --rule: #e1e5ea; --accent: #0072b2; --warn: #9a4a00; }
@media (prefers-color-scheme: dark) {
  :root { --page: #14181d; --paper: #1d232b; --ink: #e6eaf0; --faint: #a0abba; --rule: #333c48;
    --accent: #56b4e9; --warn: #f0b060; }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; font-variant-numeric: tabular-nums; }
main { max-width: 1160px; margin: auto; padding: 28px 16px; }
h1 { margin: 0; font-size: 26px; overflow-wrap: anywhere; }
h2 { margin: 32px 0 10px; font-size: 19px; }
h3 { margin: 0 0 4px; font-size: 14px; font-weight: 600; }
p, figcaption, small, footer { color: var(--faint); }
p { margin: 4px 0 12px; }
small { display: block; font-size: 12px; font-weight: normal; }
figcaption, footer, .legend { font-size: 12.5px; }
footer { margin-top: 24px; }
.key { white-space: normal; overflow-wrap: anywhere; }
.note { color: var(--warn); }
.warning { padding: 10px 14px; color: var(--ink); background: var(--paper); overflow-wrap: anywhere;
  border: 1px solid var(--warn); border-left-width: 5px; border-radius: 8px; }
.provisional { fill: var(--warn); opacity: 0.13; }
nav { margin-bottom: 18px; font-size: 14px; }
nav div, form { display: flex; flex-wrap: wrap; align-items: end; gap: 6px; margin-bottom: 8px; }
nav a, input, button { padding: 4px 10px; color: var(--ink); background: var(--paper); font: inherit;
  border: 1px solid var(--rule); border-radius: 6px; text-decoration: none; overflow-wrap: anywhere; }
nav a[aria-current=true], button { color: var(--paper); background: var(--accent); }
nav span { min-width: 4.5em; padding: 5px 0; color: var(--faint); }
input { width: 11em; }
.cards, .charts, .panels { display: grid; gap: 12px; }
.cards { grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); margin-top: 18px; }
.charts { grid-template-columns: repeat(auto-fill, minmax(min(290px, 100%), 1fr)); }
.panels { grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr)); }
.card, .panel, figure, section > .scroll, details { min-width: 0; margin: 0; padding: 12px 14px;
  background: var(--paper); border: 1px solid var(--rule); border-radius: 8px;
  break-inside: avoid; }
.card h3 { color: var(--faint); overflow-wrap: anywhere; }
.card b { display: block; font-size: 26px; line-height: 1.25; overflow-wrap: anywhere; }
details { margin-top: 32px; }
summary { font-weight: 600; cursor: pointer; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 14px; }
th, td { padding: 6px 8px; text-align: right; vertical-align: top; }
td { white-space: nowrap; }
th { font-weight: 600; overflow-wrap: break-word; max-width: 22em; }
thead th { color: var(--faint); font-size: 12.5px; vertical-align: bottom; }
tr > :first-child { text-align: left; padding-left: 0; }
tbody tr { border-top: 1px solid var(--rule); }
em { color: var(--faint); font-weight: normal; }
.prose { display: block; min-width: 16em; padding-left: 1em; text-align: left; white-space: normal; }
.matrix tbody tr { border: 0; }
.matrix th { text-align: center; vertical-align: middle; }
.matrix td { padding: 2px; text-align: center; }
.matrix td div { padding: 14px 6px; border-radius: 4px; font-weight: 600; }
.matrix small { color: inherit; }
.right { background: rgb(0 114 178 / calc(0.04 + 0.4 * var(--share))); }
.wrong { background: rgb(213 94 0 / calc(0.03 + 0.6 * var(--share))); }
svg { display: block; width: 100%; max-width: 460px; margin: auto; }
text { fill: var(--faint); font-size: 11px; }
path { fill: none; stroke-linejoin: round; }
circle { fill: var(--accent); stroke: var(--paper); }
.grid { stroke: var(--rule); }
.guide { stroke: var(--faint); stroke-dasharray: 4 4; }
.whisker { stroke: var(--accent); stroke-width: 4; opacity: 0.25; }
.line { stroke: currentColor; stroke-width: 2; }
.legend span { display: inline-block; margin-right: 12px; overflow-wrap: anywhere; }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 4px;
  background: currentColor; }
.c0 { color: var(--accent); } .c1 { color: #e69f00; } .c2 { color: #009e73; }
.c3 { color: #d55e00; } .c4 { color: #cc79a7; } .c5 { color: #999; }
.c6 { color: #c9bd1c; } .c7 { color: var(--ink); }
)";

}  // namespace tallymark::render::page

#endif  // TALLYMARK_RENDER_PAGE_STYLE_H_
