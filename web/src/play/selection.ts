import type { Recipients } from "../skirmish/command.ts";
import { isHero, isTroop } from "../skirmish/kinds.ts";
import { type State, type Unit, type UnitId, unitsOf } from "../skirmish/state.ts";

/** A hero has a new id after each death, so it is held by name, and stays selected. */
type Member = UnitId | "hero";

/** So many ids always fit in the 1,000 bytes that a command may have. */
const IDS_PER_COMMAND = 120;

function memberOf(unit: Unit): Member {
  return isHero(unit.kind) ? "hero" : unit.id;
}

/** Which of a seat's units are selected, and its control groups. */
export class Selection {
  readonly #seat: number;
  #members = new Set<Member>(["hero"]);
  readonly #groups = new Map<number, ReadonlySet<Member>>();

  constructor(seat: number) {
    this.#seat = seat;
  }

  get hasHero(): boolean {
    return this.#members.has("hero");
  }

  /** The living units of the selection, or of a control group. */
  units(state: State, group?: number): Unit[] {
    const members = group === undefined ? this.#members : this.#groups.get(group);
    return unitsOf(state, this.#seat).filter((unit) => members?.has(memberOf(unit)));
  }

  replace(units: readonly Unit[]): void {
    this.#members = new Set(units.map(memberOf));
  }

  /** Selects the hero alone, even while it is dead. */
  replaceWithHero(): void {
    this.#members = new Set(["hero"]);
  }

  add(units: readonly Unit[]): void {
    for (const unit of units) this.#members.add(memberOf(unit));
  }

  toggle(unit: Unit): void {
    if (!this.#members.delete(memberOf(unit))) this.add([unit]);
  }

  store(group: number): void {
    this.#groups.set(group, new Set(this.#members));
  }

  recall(group: number): void {
    this.#members = new Set(this.#groups.get(group));
  }

  /** Whom to send an order to, one entry for each command, in as few bytes as will do. */
  recipients(state: State): Recipients[] {
    const [selected, own] = [this.units(state), unitsOf(state, this.#seat)];
    if (selected.length === 0) return [];
    const isExactly = (test: (unit: Unit) => boolean): boolean =>
      selected.every(test) && own.filter(test).length === selected.length;
    if (isExactly(({ kind }) => isHero(kind))) return ["hero"];
    if (isExactly(({ kind }) => isTroop(kind))) return ["army"];
    if (isExactly(({ kind }) => kind === "barracks")) return ["barracks"];
    const ids = selected.map(({ id }) => id);
    return Array.from({ length: Math.ceil(ids.length / IDS_PER_COMMAND) }, (_, batch) =>
      ids.slice(batch * IDS_PER_COMMAND, (batch + 1) * IDS_PER_COMMAND),
    );
  }
}
