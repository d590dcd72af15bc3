// The parties and key dates that the page opens with.

import { go } from "./address.js";
import { button, byId, count, countDuties, element, fill, note } from "./dom.js";
import { wordsId } from "./selection.js";
import { state } from "./state.js";

const PARTIES_SHOWN = 6;

const linkTo = (label, at) => (at ? button(label, () => go({ at: wordsId(at) }), "link") : label);

function partyLine({ name, aliases, at }) {
  const duties = state.review.parties.find(({ key }) => key === name)?.total;
  const others = aliases.filter((alias) => alias !== name).join(", ");
  const filter = duties && button(countDuties(duties), () => go({ party: name }), "link total");
  return element(
    "li",
    null,
    element("span", null, linkTo(name, at), others && note(` ${others}`)),
    filter,
  );
}

function folded(summary, lines) {
  return (
    lines.length > 0 &&
    element("details", null, element("summary", null, summary), element("ul", null, lines))
  );
}

export function drawOverview() {
  const { contract } = state;
  const parties = contract.parties.map(partyLine);
  const rest = parties.slice(PARTIES_SHOWN);
  const dates = contract.dates.flatMap(({ label, value, computed, at }) => [
    element("dt", null, label),
    element("dd", null, linkTo(value, at), computed && note(" computed")),
  ]);
  const broken = contract.references
    .filter(({ status }) => status === "broken")
    .map(({ at }) =>
      element("li", null, linkTo(contract.words(at), at), note(contract.place(at[0]))),
    );
  fill(byId("facts"), [
    contract.warnings.map((warning) => element("p", "warning", warning)),
    parties.length
      ? element("ul", "parties", parties.slice(0, PARTIES_SHOWN))
      : element("p", "note", "No parties were found."),
    folded(count(rest.length, "more party", "more parties"), rest),
    dates.length ? element("dl", "dates", dates) : element("p", "note", "No key dates were found."),
    folded(`${count(broken.length, "reference")} to a section that was not found`, broken),
  ]);
}
