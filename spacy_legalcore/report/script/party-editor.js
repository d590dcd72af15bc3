// The form that corrects the list of parties.

import { button, element } from "./dom.js";
import { adder, openForm, quoteField } from "./form.js";
import { correct, state } from "./state.js";
import { drawText } from "./text.js";

export function openPartyEditor() {
  const boxes = new Set();

  function partyBox({ name, aliases }) {
    const box = { name: quoteField("name", "Name", name, () => name ?? [0, 0]), aliases: [] };
    const alias = (at) => {
      box.aliases.push(quoteField("alias", "Short name", at, () => box.name.at ?? at ?? [0, 0]));
      return box.aliases.at(-1).node;
    };
    const remove = () => {
      boxes.delete(box);
      node.remove();
      drawText();
    };
    const short = [
      (aliases.length ? aliases : [null]).map(alias),
      adder("Add a short name", alias),
    ];
    const remover = button("Remove this party", remove, "link remove");
    const node = element("fieldset", box.name.node, short, remover);
    boxes.add(box);
    return node;
  }

  const read = () =>
    [...boxes]
      .map(({ name, aliases }) => ({
        name: name.at,
        aliases: aliases.flatMap(({ at }) => (at ? [at] : [])),
      }))
      .filter(({ name, aliases }) => name || aliases.length);

  openForm({
    heading: "Edit the parties",
    hint: "A duty goes on a party's list when it uses the name or a short name. Select each in the contract, or type it.",
    build: () => [
      state.review.members.map(partyBox),
      adder("Add a party", () => partyBox({ name: null, aliases: [] })),
    ],
    apply: () => () => {
      const members = read();
      if (JSON.stringify(members) === JSON.stringify(state.review.members)) return;
      correct((review) => review.change({ parties: [{ members }] }));
    },
    styles: () =>
      read()
        .flatMap(({ name, aliases }) => (name ? [name, ...aliases] : aliases))
        .map((at) => ({ at, className: "part-party" })),
  });
}
