#include "cli/check/page.h"

#include "cli/check/tuning.h"
#include "common/text.h"

namespace aglow::app {
namespace {

constexpr std::string_view style = R"(
:root { color-scheme: dark; --leak: #ff5028; --dark: #328cff; --dim: #a9a8a4; --rule: #303238; }
body { margin: 0 auto; max-width: 1400px; padding: 24px clamp(12px, 3vw, 24px); background: #141518; color: #e6e4df;
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 24px; margin: 0; } h2 { font-size: 19px; margin: 0; } h3 { font-size: 16px; margin: 16px 0 0; }
p { margin: 6px 0 10px; color: var(--dim); } b, code, a { color: #e6e4df; }
code { font-size: 13px; } code span { display: inline-block; }
section { margin-top: 28px; padding-top: 20px; border-top: 1px solid var(--rule); }
.verdict { margin-right: 10px; padding: 2px 10px; border-radius: 6px; color: #111; }
.passes { background: #6fd08c; } .fails { background: #ff8a6b; }
nav { display: flex; flex-wrap: wrap; gap: 8px 20px; } nav .verdict { margin-right: 6px; padding: 1px 6px; }
.cause { padding: 8px 12px; border-left: 3px solid #ff8a6b; background: #1f2025; color: inherit; }
.tabs { display: flex; gap: 8px; margin: 12px 0; }
button { padding: 8px 14px; border: 1px solid #4a4d55; border-radius: 6px; background: none; color: var(--dim);
  font: inherit; cursor: pointer; }
button[aria-pressed=true] { border-color: #e6e4df; background: #2a2c33; color: #fff; }
.pictures { display: grid; gap: 16px; grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr)); }
figure { margin: 0; } figcaption { display: flex; justify-content: space-between; gap: 12px; color: var(--dim); }
.frame { position: relative; --at: 50%; } img { position: absolute; inset: 0; width: 100%; height: 100%; }
.heat { image-rendering: pixelated; }
.ours { clip-path: inset(0 calc(100% - var(--at)) 0 0); }
.line { position: absolute; top: 0; bottom: 0; left: calc(var(--at) - 1px); border-left: 2px solid #fff; }
.line::after { content: "\2194"; position: absolute; top: calc(50% - 14px); left: -15px; width: 28px; line-height: 28px;
  border-radius: 50%; background: #fff; color: #111; text-align: center; }
.wipe { overflow: hidden; }
input { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; opacity: 0; cursor: ew-resize;
  touch-action: pan-y; }
.frame:has(input:focus-visible) { outline: 2px solid #fff; }
.mark { flex: none; width: 22px; height: 22px; line-height: 22px; border: 2px solid #fff; border-radius: 50%;
  color: #fff; font-size: 13px; font-weight: 700; text-align: center; }
.frame .mark { position: absolute; transform: translate(-50%, -50%); box-shadow: 0 0 0 2px #000; }
.leak { background: var(--leak); } .dark { background: var(--dark); }
ol { margin: 12px 0 0; padding: 0; } li { display: flex; gap: 10px; margin-top: 6px; } li p { margin: 0; }
.chart { display: block; width: calc(100% - 60px); height: 160px; margin: 16px 16px 32px 44px; overflow: visible; }
.chart text { fill: var(--dim); font-size: 13px; } .chart line { stroke: currentColor; stroke-width: 2; }
.chart circle { fill: currentColor; } .axis { color: var(--rule); } .limit { color: #ff8a6b; stroke-dasharray: 6 4; }
.of-picture { color: #f2d16b; } .of-indirect { color: #7cc4ff; }
)";

constexpr std::string_view script = R"(
addEventListener('input', event => event.target.parentNode.style.setProperty('--at', event.target.value + '%'));
addEventListener('click', event => {
  const chosen = event.target.closest('button'), section = event.target.closest('section');
  if (chosen) section.querySelectorAll('button').forEach((button, i) => {
    button.setAttribute('aria-pressed', button == chosen);
    section.querySelectorAll('.panel')[i].hidden = button != chosen;
  });
});
)";

std::string escaped(const Json& text) {
    std::string html;
    for (const char c : printable(text)) {
        html += std::string_view("&<>\"'").find(c) != std::string_view::npos ? fmt::format("&#{};", int{c})
                                                                             : std::string(1, c);
    }
    return html;
}

std::string verdictBadge(const Json& judged) {
    return fmt::format(R"(<span class="verdict {0}">{0}</span>)", judged["passes"].get<bool>() ? "passes" : "fails");
}

double percent(const Json& fraction) {
    return 100 * fraction.get<double>();
}

std::string explanationHtml(const Json& explained) {
    const std::string reason = escaped(explained["reason"]);
    if (explained.contains("error_with_advice")) {
        return fmt::format("{} Advice: <code>{}</code> (tried: {:.1f}%)", reason, escaped(explained["advice"]),
                           percent(explained["error_with_advice"]));
    }
    return explained["advice"].get<std::string>().empty()
               ? reason
               : fmt::format("{} Advice: <code>{}</code> (untried)", reason, escaped(explained["advice"]));
}

std::string settlingHtml(const Json& settling) {
    return fmt::format("The light {} after {} frames.",
                       settling["settled"].get<bool>() ? "had settled" : "had <b>not settled</b>",
                       settling["frames"].get<uint32_t>());
}

// `judged` is a view, for its indirect light, or a view's `picture`.
std::string panel(const Json& judged, const ComparedImages& images, const Json& report, bool isPicture, bool isShown) {
    std::string marks;
    std::string rows;
    Json lastCause;
    for (size_t number = 1; const Json& spot : judged["spots"]) {
        const std::string kind = spot["kind"];
        const Json cause = Json::array({spot["cause"], spot["advice"]});
        const bool isRepeated = std::exchange(lastCause, cause) == cause;
        marks += fmt::format(
            R"html(<span class="mark {}" style="left:clamp(13px,{:.2f}%,100% - 13px);top:clamp(13px,{:.2f}%,100% - 13px)">{}</span>)html",
            kind, percent(spot["pixel"][0]) / report["size"][0].get<double>(),
            percent(spot["pixel"][1]) / report["size"][1].get<double>(), number);
        rows += fmt::format(R"(<li><span class="mark {}">{}</span><p><b>{} {:+.0f}%</b> at <code>{}</code>. {}</p>)"
                            "\n",
                            kind, number++, kind == "leak" ? "Leak" : "Dark spot", percent(spot["error"]),
                            tripleText(spot["position"], 4), isRepeated ? "The same cause." : explanationHtml(spot));
    }
    const Json& parts = judged["parts"];
    return fmt::format(
        R"html(<div class="panel"{hidden}><p>Error by part: {direct}diffuse indirect light <b>{diffuse:.1f}%</b>,
reflections <b>{reflections:.1f}%</b>. The reference's own noise is {noise:.1f}%. Energy <b>{energy:.3f}</b>.</p>
<div class="pictures"><figure><div class="frame wipe" style="aspect-ratio:{width}/{height}">
<img alt="The reference's picture" src="{truth}">
<img class="ours" alt="The technique's picture" src="{ours}"><div class="line"></div>
<input type="range" step="0.5" aria-label="Wipe" autocomplete="off">
</div><figcaption><span>{technique}</span><span>the reference</span></figcaption></figure>
<figure><div class="frame" style="aspect-ratio:{width}/{height}"><img class="heat" alt="Error" src="{heat}">{marks}</div>
<figcaption>Red is too bright and blue too dark, fully so at {full:.0f}%.</figcaption></figure></div>
{spots}</div>
)html",
        fmt::arg("hidden", isShown ? "" : " hidden"),
        fmt::arg("direct", isPicture ? fmt::format("direct light <b>{:.1f}%</b>, ", percent(parts["direct"])) : ""),
        fmt::arg("diffuse", percent(parts["diffuse"])), fmt::arg("reflections", percent(parts["reflections"])),
        fmt::arg("noise", percent(judged["noise"])), fmt::arg("energy", judged["energy"].get<double>()),
        fmt::arg("technique", escaped(report["technique"])), fmt::arg("truth", assets::webpDataUri(images.reference)),
        fmt::arg("ours", assets::webpDataUri(images.ours)), fmt::arg("heat", assets::pngDataUri(images.heat)),
        fmt::arg("width", report["size"][0].get<uint32_t>()), fmt::arg("height", report["size"][1].get<uint32_t>()),
        fmt::arg("marks", marks), fmt::arg("full", 100 * tuning::fullHeat),
        fmt::arg("spots", rows.empty() ? "<p>No leak or dark spot stands out.</p>" : "<ol>" + rows + "</ol>"));
}

// The whole picture is shown first, unless only the indirect light fails.
std::string shotHtml(const Json& shot, const SectionImages& images, const Json& report) {
    const bool showsPicture = shot["passes"].get<bool>() || shot["picture"]["error"] > report["max_error"];
    return fmt::format(
               R"(<p><code><span>--eye={}</span> <span>--target={}</span> <span>--fov={:.4g}</span> <span>--time={:.7g}</span></code></p>
{}<div class="tabs"><button aria-pressed="{}">Whole picture <b>{:.1f}%</b></button>
<button aria-pressed="{}">Indirect light <b>{:.1f}%</b></button></div>
)",
               tripleText(shot["eye"]), tripleText(shot["target"]), shot["fov"].get<double>(),
               shot["time"].get<double>(),
               shot.contains("cause") ? R"(<p class="cause">)" + explanationHtml(shot) + "</p>" : "", showsPicture,
               percent(shot["picture"]["error"]), !showsPicture, percent(shot["error"])) +
           panel(shot["picture"], images.picture, report, true, showsPicture) +
           panel(shot, images.indirect, report, false, !showsPicture);
}

// Coordinates are in percent, so the chart fits any width while its text keeps its size.
std::string chartHtml(const Json& path, double limit) {
    const double top = 1.15 * std::max({path["error"].get<double>(), limit, 1e-6});
    const double seconds = path["moments"].back()["seconds"];
    const auto yOf = [&](double error) { return 100 * (1 - error / top); };
    std::string svg = fmt::format(
        R"(<svg class="chart" role="img" aria-label="The error over time"><line class="axis" x2="100%" y1="100%" y2="100%"/>
<line class="limit" x2="100%" y1="{0:.1f}%" y2="{0:.1f}%"/><text x="-8" y="{0:.1f}%" dy="4" text-anchor="end">{1:g}%</text>
<text y="100%" dy="20">0 s</text><text x="100%" y="100%" dy="20" text-anchor="end">{2:.1f} s</text>
)",
        yOf(limit), 100 * limit, seconds);
    for (const bool isPicture : {false, true}) {
        svg += fmt::format(R"(<g class="{}">)", isPicture ? "of-picture" : "of-indirect");
        std::optional<glm::dvec2> last;
        for (const Json& moment : path["moments"]) {
            const Json& error = isPicture ? moment["picture"]["error"] : moment["error"];
            const glm::dvec2 at(percent(moment["seconds"]) / seconds, yOf(error));
            const glm::dvec2 from = std::exchange(last, at).value_or(at);
            svg += fmt::format(
                R"(<line x1="{0:.1f}%" y1="{1:.1f}%" x2="{2:.1f}%" y2="{3:.1f}%"/>)"
                R"(<circle cx="{2:.1f}%" cy="{3:.1f}%" r="4"><title>{4:.1f}% at {5:.2f} s</title></circle>)",
                from.x, from.y, at.x, at.y, percent(error), moment["seconds"].get<double>());
        }
        svg += "</g>\n";
    }
    return svg + fmt::format(R"(<text x="{:.1f}%" y="{:.1f}%" dy="-10" text-anchor="middle">{:.1f}%</text></svg>)",
                             percent(path["worst"]["seconds"]) / seconds, yOf(path["error"]), percent(path["error"]));
}

std::string pathHtml(const Json& path, const SectionImages& images, const Json& report) {
    const Json& worst = path["worst"];
    return fmt::format(R"(<section id="path"><h2>{}The camera path</h2>
<p>{} It was then flown at {:g} frames a second. This is the error of the <b class="of-picture">whole picture</b> and of
the <b class="of-indirect">indirect light</b> over time.</p>
{}
<h3>The worst moment, at {:.2f} s</h3>
<p>It errs by <b>{:.1f}%</b> in motion, and by <b>{:.1f}%</b> when all stands still.</p>
{}</section>
)",
                       verdictBadge(path), settlingHtml(path["settling"]), path["fps"].get<double>(),
                       chartHtml(path, report["max_error"]), worst["seconds"].get<double>(), percent(path["error"]),
                       percent(worst["still_error"]), shotHtml(worst, images, report));
}

} // namespace

std::string checkPage(const Json& report, std::span<const SectionImages> images) {
    std::string links;
    std::string sections;
    for (size_t i = 0; const Json& view : report["views"]) {
        links +=
            fmt::format(R"(<span>{}<a href="#view-{}">{}</a></span>)", verdictBadge(view), i, escaped(view["name"]));
        sections +=
            fmt::format("<section id=\"view-{}\"><h2>{}{}</h2>\n<p>{}</p>\n{}</section>\n", i, verdictBadge(view),
                        escaped(view["name"]), settlingHtml(view["settling"]), shotHtml(view, images[i], report));
        ++i;
    }
    if (report.contains("path")) {
        links += fmt::format(R"(<span>{}<a href="#path">The camera path</a></span>)", verdictBadge(report["path"]));
        sections += pathHtml(report["path"], images.back(), report);
    }
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Aglow check: {0}</title><style>{1}</style>
<h1>{2}{0}</h1>
<p><b>{3}</b> against the reference, at {4} &times; {5} pixels, on {6}.
The worst error is <b>{7:.1f}%</b>, and the limit is {8:g}%.</p>
<nav>{9}</nav>
{10}<script>{11}</script></html>
)",
                       escaped(report["scene"]), style, verdictBadge(report), escaped(report["technique"]),
                       report["size"][0].get<uint32_t>(), report["size"][1].get<uint32_t>(), escaped(report["device"]),
                       percent(report["error"]), percent(report["max_error"]), images.size() > 1 ? links : "", sections,
                       script);
}

} // namespace aglow::app
