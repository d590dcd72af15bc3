// A reviewer's decisions on one contract, and the duties that result. Decisions are replaced and
// never changed in place, so that undoing is going back to an earlier value.

import { PartyNames } from "./binding.js";
import { buildCauses } from "./causes.js";
import { buildClusters } from "./clusters.js";
import { readDecisions, storedDuty } from "./corrections-file.js";
import { allOf, asFound, combine, reading, subjectOf } from "./decisions.js";
import { partyChoices, partyName } from "./parties.js";
import { covers, overlap } from "./ranges.js";
import { RULES } from "./rules.js";
import { wordDuty } from "./sentence.js";
import { buildTerm, datesOf } from "./term.js";

const CLAUSE_REACH = 300;

export class Review {
  #rows;
  #names;

  constructor(contract) {
    this.contract = contract;
    // A page made with corrections holds corrected duties. Take those back, to have both versions.
    this.initial = readDecisions(contract, contract.corrections);
    const { duties, links } = this.initial;
    this.found = [
      ...contract.duties.filter(({ status }) => status === "unreviewed"),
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
    return allOf(this.decisions).length;
  }

  set(decisions) {
    const { contract, decisions: old } = this;
    const changed = (kind) => decisions[kind] !== old?.[kind];
    this.decisions = decisions;
    if (changed("links")) buildClusters(contract, decisions.links);
    if (changed("parties") || changed("term")) {
      this.members = decisions.parties[0]?.members ?? contract.parties;
      this.term = buildTerm(contract, decisions.term);
      this.#names = new PartyNames(contract, this.members);
      this.#rows = new WeakMap();
    }
    const decided = new Set(decisions.duties.map((decision) => subjectOf(decision, this.found)));
    this.duties = [...this.found.filter((duty) => !decided.has(duty)), ...decisions.duties]
      .map((source) => this.#row(source))
      .sort((a, b) => a.trigger[0] - b.trigger[0] || a.party?.[0] - b.party?.[0] || 0);
    const ids = new Set();
    for (const duty of this.duties) {
      duty.id = `duty-${asFound(duty).trigger[0]}`;
      while (ids.has(duty.id)) duty.id += "b";
      ids.add(duty.id);
    }
    this.kept = this.duties.filter((duty) => duty.status !== "dismissed");
    this.byTrigger = new Map();
    for (const duty of this.kept) {
      for (const at of new Set([duty.trigger, asFound(duty).trigger].map(String))) {
        this.byTrigger.set(at, [...(this.byTrigger.get(at) ?? []), duty]);
      }
    }
    this.parties = partyChoices(contract, this.members, this.duties);
    buildCauses(this);
  }

  dutiesAt(trigger) {
    return this.byTrigger.get(String(trigger)) ?? [];
  }

  // What only Python can work out is taken from a duty that it read with the same words.
  #row(source) {
    if (this.#rows.has(source)) return this.#rows.get(source);
    const { contract } = this;
    const known = source.clause
      ? source
      : (contract.duties.find(({ trigger }) => overlap(trigger, source.trigger)) ??
        contract.duties.find(({ clause }) => covers(clause, source.trigger)));
    const status = source.status ?? "unreviewed";
    const row = {
      ...source,
      status,
      source,
      clause:
        known?.clause ??
        contract.eventAt(source.trigger)?.clause ??
        contract.around(source.action, CLAUSE_REACH),
      clauseCut: known?.clauseCut,
      amended: known?.amended,
      doubtful: status === "unreviewed" && (source.score ?? 1) < RULES.doubtedBelow,
      wording: wordDuty(contract, source),
      dates: datesOf(contract, this.term, source),
    };
    const isAsMade = this.decisions.parties === this.initial.parties || !this.decisions.parties[0];
    row.bound =
      (isAsMade && source.bound) ||
      this.#names.bound(row).map((member) => partyName(contract, member));
    this.#rows.set(source, row);
    return row;
  }

  change(changes) {
    this.earlier.push(this.decisions);
    this.undone = [];
    this.set({ ...this.decisions, ...changes });
  }

  #decide(duty, decision) {
    const others = this.decisions.duties.filter((other) => other !== duty?.source);
    this.change({ duties: decision ? [...others, decision] : others });
    return this.#rows.get(decision);
  }

  confirm(duty) {
    if (duty.status !== "unreviewed" && duty.status !== "dismissed") return;
    const { original } = duty;
    const status = original ? "edited" : "confirmed";
    this.#decide(duty, { status, ...storedDuty(duty), original });
  }

  dismiss(duty) {
    if (duty.status === "dismissed") return;
    const decision = { status: "dismissed", ...storedDuty(duty), original: duty.original };
    this.#decide(duty, duty.status === "added" ? null : decision);
  }

  // A duty that was edited before it was dismissed comes back as edited.
  restore(duty) {
    if (duty.original) this.confirm(duty);
    else this.reset(duty);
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
    this.record("links", { antecedent: event.linkedTo.at, mention: event.at, removed: true });
  }

  record(kind, decision) {
    this.change({ [kind]: [...this.decisions[kind], decision] });
  }

  withdraw(kind, decision) {
    this.change({ [kind]: this.decisions[kind].filter((other) => other !== decision) });
  }

  // Returns how many of the present decisions the newcomers overruled.
  merge(newcomers) {
    const { decisions, overruled } = combine(newcomers, this.decisions);
    this.change(decisions);
    return overruled;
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
