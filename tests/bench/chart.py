"""Draws added times as bars, with whiskers for their quartiles."""

import statistics
from xml.sax.saxutils import escape

WIDTH, LABELS, LONGEST_BAR, ROW = 720, 190, 430, 26
STYLE = """text { font: 14px sans-serif; fill: #24292f } .title { font-weight: bold }
.bar { fill: #afb8c1 } .ours { fill: #0969da } line { stroke: #24292f }"""


def bar(y, name, samples, scale):
    low, middle, high = (
        LABELS + max(each, 0) * scale for each in statistics.quantiles(samples, n=4)
    )
    kind = "ours" if name == "gputap" else "bar"
    return f"""<text x="{LABELS - 10}" y="{y}" text-anchor="end">{escape(name)}</text>
<rect class="{kind}" x="{LABELS}" y="{y - 14}" width="{middle - LABELS:.1f}" height="18"/>
<line x1="{low:.1f}" x2="{high:.1f}" y1="{y - 5}" y2="{y - 5}"/>
<text x="{high + 8:.1f}" y="{y}">{statistics.median(samples):,.0f} ns</text>"""


def write_chart(path, panels):
    """`panels` is {title: {contender: samples}}."""
    parts, y = [], 0
    for title, contenders in panels.items():
        y += ROW + 8
        parts.append(f'<text class="title" x="16" y="{y}">{escape(title)}</text>')
        longest = max(statistics.quantiles(each, n=4)[2] for each in contenders.values())
        for name, samples in contenders.items():
            y += ROW
            parts.append(bar(y, name, samples, LONGEST_BAR / longest))
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + ROW}">'
    ground = '<rect width="100%" height="100%" fill="#fff"/>'
    path.write_text("\n".join([head, f"<style>{STYLE}</style>", ground, *parts, "</svg>\n"]))
