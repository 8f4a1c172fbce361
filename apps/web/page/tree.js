// A game with its variations.

/** @import {Line, Move, Moves, Notes, SentTree, Setup, Side, TreeData, Variant} from "./types.js" */
/** @import {Step} from "./stage.js" */
import { opponent } from "./line.js";

/** @returns {Notes} */
const noNotes = () => ({ mark: "", glyphs: [], before: [], after: [], unplayable: [] });

/** A position, and the move that led to it. */
export class Node {
  /** The first is the main line. @type {Node[]} */
  children = [];

  /**
   * @param {Node | null} parent
   * @param {Move | null} move
   * @param {Setup | null} setup the root's position, or the one that a file sets up before the move
   * @param {Notes} notes
   * @param {number} number of the move, or for the root of the first one
   */
  constructor(parent, move, setup, notes, number) {
    this.parent = parent;
    this.move = move;
    this.setup = setup;
    this.notes = notes;
    this.number = number;
    /** Who made the move. @type {Side} */
    this.side = setup?.first ?? parent?.turn ?? "white";
    /** @type {Side} */
    this.turn = move ? opponent(this.side) : this.side;
    this.nextNumber = number + Number(move !== null && this.side === "black");
    this.board = move?.board ?? setup?.board ?? "";
  }

  /** @param {Move} move @param {Setup | null} setup */
  add(move, setup = null, notes = noNotes()) {
    const child = new Node(this, move, setup, notes, this.nextNumber);
    this.children.push(child);
    return child;
  }

  /** @param {string} hub */
  child(hub) {
    return this.children.find((child) => child.move?.hub === hub && !child.setup);
  }

  /** The moves from the root to here. */
  get path() {
    const path = [];
    for (let node = /** @type {Node} */ (this); node.parent; node = node.parent) path.push(node);
    return path.reverse();
  }

  /** The main line from here on. */
  get mainLine() {
    const mainLine = [];
    for (let node = this.children[0]; node; node = node.children[0]) mainLine.push(node);
    return mainLine;
  }

  /** The first move of the innermost variation that this one is in, if it is in one. */
  get branch() {
    return this.path.findLast((node) => node.parent?.children[0] !== node);
  }

  /** `12.` or `12...`, and the move. */
  get label() {
    return `${this.number}${this.side === "white" ? "." : "..."} ${this.move?.pdn}`;
  }

  /** @param {Step} step @returns {Node} */
  step(step) {
    const steps = {
      first: this.path[0]?.parent,
      previous: this.parent,
      next: this.children[0],
      last: this.mainLine.at(-1),
    };
    return steps[step] ?? this;
  }

  /** Makes this move the first of its parent's. */
  promote() {
    this.remove();
    this.parent?.children.unshift(this);
  }

  remove() {
    this.parent?.children.splice(this.parent.children.indexOf(this), 1);
  }
}

export class Tree {
  /** @param {TreeData} data */
  constructor({ variant, start, number, tags, nodes: [root, ...moves] }) {
    this.variant = variant;
    this.start = start;
    this.tags = tags;
    this.root = new Node(null, null, start, root?.notes ?? noNotes(), number);
    const nodes = [this.root];
    for (const { parent, move, setup, notes } of moves) {
      if (move) nodes.push((nodes[parent] ?? this.root).add(move, setup, notes));
    }
  }

  /** @param {Variant} variant @param {Line} line */
  static ofLine(variant, { fen, board, first, moves }) {
    const tree = new Tree({ variant, start: { fen, board, first }, number: 1, tags: [], nodes: [] });
    moves.reduce((node, move) => node.add(move), tree.root);
    return tree;
  }

  /** A tag's value, unless it is unknown. @param {string} name */
  tag(name) {
    const value = this.tags.find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1] ?? "";
    return /^[\s?.*]*$/.test(value) ? "" : value;
  }

  /** @param {string} name @param {string} value */
  setTag(name, value) {
    this.tags = this.tags.filter(([key]) => key.toLowerCase() !== name.toLowerCase());
    if (value) this.tags.push([name, value]);
  }

  /** The FEN and moves that identify a node in a request. @param {Node} node @returns {Moves} */
  movesTo({ path }) {
    const since = path.slice(
      Math.max(
        0,
        path.findLastIndex((node) => node.setup),
      ),
    );
    const moves = since.map((node) => node.move?.hub ?? "");
    return { variant: this.variant, fen: (since[0]?.setup ?? this.start).fen, moves };
  }

  /** The main line as far as the first set-up between its moves. */
  get game() {
    const { mainLine } = this.root;
    const end = mainLine.findIndex((node) => node.setup);
    return end < 0 ? mainLine : mainLine.slice(0, end);
  }

  /** A node's place in an address: `12.1.3` is 12 plies, then variation 1, and 3 plies more. @param {Node} node */
  placeOf({ path }) {
    const counts = [0];
    for (const node of path) {
      const rank = node.parent?.children.indexOf(node) ?? 0;
      counts.push(...(rank > 0 ? [rank, 0] : [(counts.pop() ?? 0) + 1]));
    }
    return counts.join(".");
  }

  /** The node at a place, or the nearest before it. @param {string} place */
  find(place) {
    const follow = (/** @type {Node} */ node, /** @type {number} */ count, /** @type {number} */ index) =>
      (index % 2 === 1 ? node.children[count] : node.mainLine.slice(0, count).at(-1)) ?? node;
    return place.split(".").map(Number).reduce(follow, this.root);
  }

  /** @returns {SentTree} */
  toSend() {
    const queue = [{ node: this.root, parent: 0 }];
    for (const [parent, { node }] of queue.entries()) queue.push(...node.children.map((node) => ({ node, parent })));
    const nodes = queue.map(({ node, parent }) => {
      const notes = Object.fromEntries(Object.entries(node.notes).filter(([, value]) => value.length > 0));
      return { parent, move: node.move?.hub, setup: node.move ? node.setup?.fen : undefined, notes };
    });
    return { variant: this.variant, start: this.start.fen, number: this.root.number, tags: this.tags, nodes };
  }
}
