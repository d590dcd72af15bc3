// The parties, key dates and key clauses that the page opens with.

import { go } from "./address.js";
import { button, count, countDuties, details, element, fill, link, note } from "./dom.js";
import { partyName } from "./parties.js";
import { openPartyEditor } from "./party-editor.js";
import { wordsId } from "./selection.js";
import { state } from "./state.js";
import { openTermEditor } from "./term-editor.js";

const PARTIES_SHOWN = 6;

const linkTo = (label, at) => (at ? link(label, () => go({ at: wordsId(at) })) : label);
const correctedMark = () => element("span.status", " corrected");

function partyLine(member) {
  const { contract, review } = state;
  const name = partyName(contract, member);
  const duties = review.parties.find(({ key }) => key === name)?.total;
  const others = member.aliases.map((at) => contract.words(at)).filter((own) => own !== name);
  const filter = duties && button(countDuties(duties), () => go({ party: name }), "link total");
  const named = linkTo(name, member.name ?? member.aliases[0]);
  const short = others.length > 0 && note(` ${[...new Set(others)].join(", ")}`);
  return element("li", element("span", named, short), filter);
}

const folded = (summary, lines) => lines.length > 0 && details(summary, element("ul", lines));

function factGroup(title, edit, ...content) {
  const editor = edit && link("Edit", edit);
  if (editor) editor.ariaLabel = `Edit the ${title[0].toLowerCase()}`;
  return element("section", element("div.place", element("h3", title), editor), content);
}

function keyClauses() {
  const { contract } = state;
  const kinds = [...new Set(contract.clauses.map(({ kind }) => kind))].sort();
  return kinds.flatMap((kind) => {
    const own = contract.clauses.filter((clause) => clause.kind === kind);
    const byLabel = new Map();
    for (const clause of own) {
      const cited = contract.sectionAt(clause.at[0])?.label.replace(/^(?=\d)/, "\u00a7\u00a0");
      const label = clause.value ?? cited ?? "clause";
      if (!byLabel.has(label)) byLabel.set(label, clause);
    }
    const links = [...byLabel].flatMap(([label, { at, checks }], i) => [
      i > 0 && ", ",
      linkTo(label, at),
      checks.length > 0 && element("span.warning", ` (${checks.join("; ")})`),
    ]);
    return [element("dt", kind), element("dd", links)];
  });
}

export function drawOverview() {
  const { contract, review } = state;
  const parties = review.members.map(partyLine);
  const rest = parties.slice(PARTIES_SHOWN);
  const dates = [...review.term.values()]
    .filter(({ shown }) => shown)
    .flatMap(({ label, shown, computed, corrected, at }) => [
      element("dt", label),
      element("dd", linkTo(shown, at), computed && note(" computed"), corrected && correctedMark()),
    ]);
  const clauses = keyClauses();
  const broken = contract.references
    .filter(({ status }) => status === "broken")
    .map(({ at }) => element("li", linkTo(contract.words(at), at), note(contract.place(at[0]))));
  fill("facts", [
    contract.warnings.map((warning) => element("p.warning", warning)),
    factGroup(
      ["Parties", review.decisions.parties.length > 0 && correctedMark()],
      openPartyEditor,
      parties.length
        ? element("ul.parties", parties.slice(0, PARTIES_SHOWN))
        : element("p.note", "No parties were found."),
      folded(count(rest.length, "more party", "more parties"), rest),
    ),
    factGroup(
      ["Key dates"],
      openTermEditor,
      dates.length ? element("dl.dates", dates) : element("p.note", "No key dates were found."),
    ),
    clauses.length > 0 && factGroup(["Key clauses"], null, element("dl.clauses", clauses)),
    folded(`${count(broken.length, "reference")} to a section that was not found`, broken),
  ]);
}
