// The form that edits or adds a duty. Each part is a stretch of the contract's own words.

import { go } from "./address.js";
import { storedDuty } from "./corrections-file.js";
import { element, menu } from "./dom.js";
import { adder, chosenWords, openForm, quoteField, setField } from "./form.js";
import { announceChange } from "./notice.js";
import { covers, overlap } from "./ranges.js";
import { focusRegister } from "./register.js";
import { SENSES, TOPICS } from "./rules.js";
import { sentence } from "./sentence.js";
import { correct, state } from "./state.js";
import { rangeInView } from "./text.js";
import { partsOf, topicName } from "./wording.js";

const SINGLE_PARTS = { party: "Party", action: "Action", trigger: "Key word of the action" };
const LISTED_PARTS = {
  conditions: "Condition",
  times: "Time",
  amounts: "Amount",
  qualifiers: "Qualifier",
};

function storeDuty(edited, fields) {
  // Another tab may have decided on the duty meanwhile.
  const current = state.review.duties.find(({ id }) => id === edited?.id);
  const stored = correct((review) => review.edit(current, fields));
  go({ at: stored.id });
  focusRegister();
  const twin = state.review.kept.find((d) => d !== stored && overlap(d.trigger, stored.trigger));
  if (twin && !edited) {
    announceChange(`Added beside a row with the same key word: ${sentence(twin.wording)}`);
  }
}

export function openEditor(duty) {
  const given = storedDuty(
    duty ?? { modality: "obligation", topic: "other", action: chosenWords() },
  );
  const anchor = given.trigger ?? given.action ?? rangeInView();
  const modality = menu("edit-modality", Object.entries(SENSES), given.modality);
  const topics = TOPICS.map((topic) => [topic, topicName(topic)]);
  const topic = menu("edit-topic", topics, given.topic);
  const fields = [];
  const fieldOf = (part) => fields.find((field) => field.part === part);
  const ranges = (part) =>
    fields.flatMap(({ at, ...own }) => (own.part === part && at ? [at] : []));

  // Unless the reviewer names one, the key word is the action's first.
  function settleKeyWord() {
    const [action, trigger] = [fieldOf("action").at, fieldOf("trigger")];
    const isTyped = trigger.input.value.trim() !== state.contract.words(trigger.given);
    if (!action || (trigger.at && covers(action, trigger.at))) return;
    if (isTyped && trigger.input.value.trim()) return;
    const word = state.contract.text.slice(...action).match(/[\p{L}\p{N}]+/u);
    const start = action[0] + word?.index;
    setField(trigger, word ? [start, start + word[0].length] : action);
  }

  function field(part, label, at) {
    const near = () => (part !== "action" && fieldOf("action").at) || anchor;
    fields.push(quoteField(part, label, at, near, settleKeyWord));
    return fields.at(-1).node;
  }

  const read = () => ({
    ...given,
    modality: modality.value,
    topic: topic.value,
    ...Object.fromEntries(Object.keys(SINGLE_PARTS).map((part) => [part, ranges(part)[0] ?? null])),
    ...Object.fromEntries(
      Object.keys(LISTED_PARTS).map((part) => [part, ranges(part).sort((a, b) => a[0] - b[0])]),
    ),
  });

  function build() {
    const menus = [element("label", "The party ", modality), element("label", "Topic ", topic)];
    const nodes = [
      element("div.controls", menus),
      Object.entries(SINGLE_PARTS).map(([part, label]) => field(part, label, given[part])),
      Object.entries(LISTED_PARTS).map(([part, label]) => {
        const another = `Add ${part === "amounts" ? "an" : "a"} ${label.toLowerCase()}`;
        const make = (at) => field(part, label, at);
        return element("div", given[part].map(make), adder(another, make));
      }),
    ];
    settleKeyWord();
    return nodes;
  }

  function apply() {
    settleKeyWord();
    const edited = read();
    if (!edited.action) return [fieldOf("action"), "A duty needs an action."];
    if (!covers(edited.action, edited.trigger)) {
      return [fieldOf("trigger"), "The key word must be one of the action's words."];
    }
    return () => storeDuty(duty, edited);
  }

  openForm({
    heading: duty ? "Edit the duty" : "Add a duty",
    hint: "Each part quotes the contract. Select its words there, or type them. Empty a part to remove it.",
    build,
    apply,
    styles: () => partsOf(read()),
  });
}
