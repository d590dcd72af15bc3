// A reviewer's decisions on one contract, and the duties that result. Decisions are replaced and
// never changed in place, so that undoing is going back to an earlier value.

import { buildClusters } from "./clusters.js";
import { readDecisions, storedDuty } from "./corrections-file.js";
import { boundParties, partyChoices } from "./parties.js";
import { covers, overlap, sameRange } from "./ranges.js";

const CLAUSE_REACH = 300;

const reading = (duty) => JSON.stringify({ ...storedDuty(duty), score: null });
const asFound = (decision) => decision.original ?? decision;

// Which of some duties a decision is about. Another model may have read its words differently.
function subjectOf(decision, duties) {
  const found = asFound(decision);
  const near = duties.filter((duty) => overlap(asFound(duty).trigger, found.trigger));
  const same = near.find((duty) => reading(asFound(duty)) === reading(found));
  const alike = near.find(
    (duty) => duty.modality === found.modality && sameRange(duty.party, found.party),
  );
  if (decision.status === "added") return same ?? alike;
  return (
    same ??
    alike ??
    near.find((duty) => duty.status !== "added") ??
    duties.find((duty) => overlap(duty.trigger, decision.trigger))
  );
}

function without(duties, decisions) {
  const decided = new Set(decisions.map((decision) => subjectOf(decision, duties)));
  return duties.filter((duty) => !decided.has(duty));
}

export class Review {
  #rows = new WeakMap();

  constructor(contract) {
    this.contract = contract;
    // A page made with corrections holds corrected duties. Take those back, to have both versions.
    this.initial = readDecisions(contract, contract.corrections);
    const { duties, links } = this.initial;
    const applied = duties.map((decision) => ({ ...decision, original: null }));
    this.found = [
      ...without(
        contract.duties,
        applied.filter(({ status }) => status !== "dismissed"),
      ),
      ...duties.filter(({ status }) => status !== "added").map((duty) => storedDuty(asFound(duty))),
    ];
    for (const { antecedent, mention } of links) {
      const event = contract.eventAt(mention);
      if (event) event.antecedent ??= contract.eventAt(antecedent)?.at;
    }
    this.undone = [];
    this.earlier = [];
    this.set(this.initial);
  }

  get size() {
    return this.decisions.duties.length + this.decisions.links.length;
  }

  set(decisions) {
    if (decisions.links !== this.decisions?.links) buildClusters(this.contract, decisions.links);
    this.decisions = decisions;
    this.duties = [...without(this.found, decisions.duties), ...decisions.duties]
      .map((source) => this.#row(source))
      .sort((a, b) => a.trigger[0] - b.trigger[0] || a.party?.[0] - b.party?.[0] || 0);
    const ids = new Set();
    for (const duty of this.duties) {
      duty.id = `duty-${asFound(duty).trigger[0]}`;
      while (ids.has(duty.id)) duty.id += "b";
      ids.add(duty.id);
    }
    this.kept = this.duties.filter((duty) => duty.status !== "dismissed");
    this.parties = partyChoices(this.contract, this.duties);
  }

  // What only Python can work out is taken from a duty that it read with the same words.
  #row(source) {
    if (this.#rows.has(source)) return this.#rows.get(source);
    const { contract } = this;
    const known = source.clause
      ? source
      : contract.duties.find(({ clause }) => covers(clause, source.trigger));
    const dateOf = (time) => {
      const duty = contract.duties.find(({ times }) => times.some((at) => sameRange(at, time)));
      return duty?.dates[duty.times.findIndex((at) => sameRange(at, time))];
    };
    const samePartyAs = source.bound
      ? source
      : contract.duties.find(({ party }) => sameRange(party, source.party));
    const row = {
      status: "unreviewed",
      ...source,
      source,
      clause:
        known?.clause ??
        contract.eventAt(source.trigger)?.clause ??
        contract.around(source.action, CLAUSE_REACH),
      clauseCut: known?.clauseCut,
      bound: samePartyAs?.bound ?? boundParties(contract, source.party),
      dates: source.dates ?? source.times.map(dateOf),
    };
    this.#rows.set(source, row);
    return row;
  }

  #change(changes) {
    this.earlier.push(this.decisions);
    this.undone = [];
    this.set({ ...this.decisions, ...changes });
  }

  #decide(duty, decision) {
    const others = this.decisions.duties.filter((other) => other !== duty?.source);
    this.#change({ duties: decision ? [...others, decision] : others });
    return this.#rows.get(decision);
  }

  confirm(duty) {
    if (duty.status !== "unreviewed" && duty.status !== "dismissed") return;
    const { original } = duty;
    this.#decide(duty, {
      status: original ? "edited" : "confirmed",
      ...storedDuty(duty),
      original,
    });
  }

  dismiss(duty) {
    if (duty.status === "dismissed") return;
    const decision = { status: "dismissed", ...storedDuty(duty), original: duty.original };
    this.#decide(duty, duty.status === "added" ? null : decision);
  }

  reset(duty) {
    this.#decide(duty, null);
  }

  // With no `duty`, this adds one. Returns the duty as it then stands.
  edit(duty, fields) {
    const edited = storedDuty({ ...fields, score: null });
    if (!duty || duty.status === "added") return this.#decide(duty, { status: "added", ...edited });
    const original = storedDuty(asFound(duty));
    const isSame = reading(edited) === reading(original);
    return this.#decide(
      duty,
      isSame ? { status: "confirmed", ...original } : { status: "edited", ...edited, original },
    );
  }

  removeLink(event) {
    const link = { antecedent: event.linkedTo.at, mention: event.at, removed: true };
    this.#change({ links: [...this.decisions.links, link] });
  }

  restoreLink(event) {
    this.#change({ links: this.decisions.links.filter((link) => link !== event.removedLink) });
  }

  // Where both decide on one thing, the newcomer wins.
  merge({ duties, links }) {
    const isNew = (link) => !links.some(({ mention }) => sameRange(mention, link.mention));
    this.#change({
      duties: [...without(this.decisions.duties, duties), ...duties],
      links: [...this.decisions.links.filter(isNew), ...links],
    });
  }

  undo() {
    if (!this.earlier.length) return;
    this.undone.push(this.decisions);
    this.set(this.earlier.pop());
  }

  redo() {
    if (!this.undone.length) return;
    this.earlier.push(this.decisions);
    this.set(this.undone.pop());
  }
}
