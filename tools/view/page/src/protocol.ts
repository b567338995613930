// What tools/view/server sends.

export interface Remark {
  message: string;
  /** As the user would name it, and in full. */
  file: string;
  path: string;
  /** From 1; 0 is unknown. */
  line: number;
  column: number;
}

export interface Problem extends Remark {
  hint: string;
  is_error: boolean;
  notes: Remark[];
}

export interface Hello {
  /** Differs from one start of the server to the next. */
  server: number;
  folder: string;
  program: string;
  flags: string[];
  destinations: { output: string; path: string }[];
  width: number;
  height: number;
  color_by: string;
  camera: { position?: number[]; look_at?: number[]; fov: number };
  frame?: number;
  first?: number;
  last?: number;
  gallery?: { name: string; description: string }[];
}

export interface Input {
  name: string;
  type: string;
  description: string;
  required: boolean;
  default: string;
  choices: string[];
  min?: number;
  max?: number;
}

export type Position = [line: number, column: number];

export interface GraphNode {
  key: string;
  name: string;
  type: string;
  kind: "node" | "zone" | "group" | "input" | "output" | "state" | "next";
  /** The index of the zone or the group that it is in, or -1. */
  frame: number;
  outputs: [name: string, type: string][];
  in_place?: boolean;
  /** Of an expression. */
  text?: string;
  file?: number;
  from?: Position;
  to?: Position;
}

/** The type is "world" on the way to a time_step. */
export type Wire = [from: number, to: number, output: string, socket: string, type: string];

export interface Graph {
  description: string;
  start: number;
  end: number;
  fps: number;
  inputs: Input[];
  nodes: GraphNode[];
  wires: Wire[];
  files: string[];
}

export type Setting = [name: string, text: string];

export interface Status {
  computed: [number, number][];
  /** Milliseconds, by key. */
  times: Record<string, number>;
  is_full: boolean;
  /** What ended the run ahead. */
  ahead: Problem[];
}

/** Empty while nothing takes long. */
export interface Activity {
  kind?: "compile" | "export" | "view" | "ahead";
  frame: number;
  target: number;
  /** Of this one frame. */
  seconds: number;
  path?: string;
  progress?: number;
}

/** A node's key and one of its outputs. Both empty is the graph's main output. */
export interface Subject {
  node: string;
  output: string;
}

/** Without a value, the rest is of the last that had one. */
export interface Shown extends Partial<Subject> {
  frame: number;
  has_value: boolean;
  summary?: string;
  is_geometry?: boolean;
  is_field?: boolean;
  problems: Problem[];
}
