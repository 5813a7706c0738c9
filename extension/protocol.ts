// Code generated from internal/protocol by go generate. DO NOT EDIT.
export const Version = 2;
export const HostName = "app.errand.host";

export interface Message {
  id?: number;
  method?: string;
  params?: unknown;
  re?: number;
  progress?: unknown;
  result?: unknown;
  error?: Fault;
  cancel?: number;
  part?: string;
  last?: boolean;
}

export type Code = string;
export const CodeMalformed = "malformed";
export const CodeOversized = "oversized";
export const CodeUnknownMethod = "unknown_method";
export const CodeVersion = "version";
export const CodeCancelled = "cancelled";
export const CodeDisconnected = "disconnected";
export const CodeOverflow = "overflow";
export const CodeFailed = "failed";

export interface Fault {
  code: Code;
  message: string;
}

export type Method = string;
export const MethodHello = "hello";
export const MethodFault = "fault";
export const MethodPrepare = "prepare";
export const MethodRun = "task.run";
export const MethodAsk = "task.ask";
export const MethodAskText = "task.askText";
export const MethodEndChat = "chat.end";
export const MethodTrace = "trace.get";
export const MethodMeasure = "model.measure";
export const MethodSummarize = "model.summarize";
export const MethodGenerate = "model.generate";
export const MethodGetSettings = "settings.get";
export const MethodSetSettings = "settings.set";
export const MethodSites = "sites.list";
export const MethodRevoke = "sites.revoke";
export const MethodCDP = "relay.cdp";
export const MethodRelease = "relay.release";
export const MethodCurrentTab = "tab.current";
export const MethodIncognito = "tab.incognito";
export const MethodBlankTab = "tab.blank";
export const MethodScript = "tab.script";

export interface Hello {
  protocol: number;
  version: string;
}

export interface Survey {
  document: string;
  nodes: number[];
}

export interface FieldFacts {
  box: Box;
  form?: number;
  key?: string;
  id?: string;
  markup?: string;
  autocomplete?: string;
  placeholder?: string;
  aside?: string;
  language?: string;
  pattern?: string;
  maxLength?: number;
  size?: number;
  codes?: string[];
  concealed?: boolean;
  changed?: boolean;
  mirrored?: boolean;
  complaint?: string;
}

export interface Assignments {
  fields: Target[];
}
export const MethodProfiles = "profile.list";
export const MethodEditProfile = "profile.edit";
export const MethodFillRequest = "profile.fillRequest";

export interface Profiles {
  profiles: ProfileDetails[];
  facts: Detail[];
  openToMcp: boolean;
  protection: string;
}

export interface ProfileDetails {
  name: string;
  details: Detail[];
}

export interface Detail {
  key: string;
  label: string;
  value: string;
}

export interface ProfileEdit {
  action: string;
  profile?: string;
  key?: string;
  value?: string;
}
export const MethodHistoryWants = "history.wants";
export const MethodHistoryVisit = "history.visit";
export const MethodHistoryTitles = "history.titles";
export const MethodHistoryRemoved = "history.removed";
export const MethodHistoryState = "history.state";
export const MethodHistorySet = "history.set";
export const MethodHistoryForget = "history.forget";
export const MethodHistorySearch = "history.search";
export const MethodHistoryAsk = "history.ask";
export const MethodHistoryAdd = "history.add";
export const MethodHistoryExport = "history.export";
export const MethodHistoryImport = "history.import";

export interface Visit {
  url: string;
  title: string;
  markup?: string;
  seen?: number;
}

export interface Removal {
  all: boolean;
  urls: string[];
}

export interface HistoryState {
  asked: boolean;
  capture: boolean;
  pausedUntil: number;
  retentionDays: number;
  openToMCP: boolean;
  blocked: string[];
  pages: number;
  forgotten: number;
}

export interface HistoryChange {
  capture?: boolean;
  pauseMinutes?: number;
  retentionDays?: number;
  openToMCP?: boolean;
  block?: string;
  unblock?: string;
}

export interface Forgetting {
  url?: string;
  site?: string;
  since?: number;
  until?: number;
  all?: boolean;
}

export interface HistoryQuery {
  text: string;
  limit: number;
}

export interface Passage {
  url: string;
  title: string;
  passage: string;
  link?: string;
  seen?: number;
}

export interface HistoryQuestion {
  task: string;
  text: string;
  page?: Visit;
  nanoWindow: number;
}

export interface CitedAnswer {
  found: boolean;
  answer: string;
  sources: Passage[];
  model?: string;
}

export interface DroppedFile {
  name: string;
  data: string;
}

export interface ImportPiece {
  upload: string;
  data: string;
  last: boolean;
}
export const MethodModels = "models.get";
export const MethodUseModel = "models.use";
export const MethodPullModel = "models.pull";
export const MethodRemoveModel = "models.remove";
export const MethodFindServers = "models.find";
export const MethodCheckModel = "models.check";
export const MethodThought = "model.thought";
export const ModelNone = "none";
export const ModelNano = "nano";

export interface ModelChoice {
  model: string;
  inBrowser: boolean;
  think: boolean;
  remoteHost: string;
}

export interface CatalogueModel {
  name: string;
  title: string;
  repository: string;
  file: string;
  licence: string;
  size_bytes: number;
  memory_bytes: number;
  window: number;
  reasons: boolean;
  calls_tools: boolean;
  tested: boolean;
  fits_browser: boolean;
  installed: boolean;
  partial_bytes: number;
  recommended: boolean;
  in_use: boolean;
}

export interface Models {
  choice: ModelChoice;
  catalogue: CatalogueModel[];
  label: string;
  hasLlamaCpp: boolean;
  system: string;
  problem: string;
}

export interface FoundModel {
  server: string;
  name: string;
  address: string;
}

export interface ModelCheck {
  task: string;
  nanoWindow: number;
}

export interface PanelOptions {
  weights?: string;
  window?: number;
  thinkTokens?: number;
  image?: string;
}

export interface Measure {
  used: number;
  window: number;
  hasVision: boolean;
}

export interface Thought {
  task: string;
  text: string;
}

export interface ScanRequest {
  withHidden: boolean;
  hasLast: boolean;
}

export interface Scan {
  document: string;
  url: string;
  title: string;
  items: Item[];
  scopes: Scope[];
  viewport: Box;
  suspects: number;
  truncated?: boolean;
}

export type Box = number[];

export interface Item {
  node: number;
  role: string;
  name?: string;
  shown?: string;
  hint?: string;
  colour?: string;
  type?: string;
  value?: string;
  href?: string;
  options?: string[];
  state?: State;
  box: Box;
  scope?: number;
  join: number;
  shape: number;
}

export type State = number;
export const Disabled = 1;
export const Checked = 2;
export const Expanded = 4;
export const Collapsed = 8;
export const Selected = 16;
export const ReadOnly = 32;
export const Required = 64;
export const Focused = 128;
export const Invalid = 256;
export const Secret = 512;
export const Submits = 1024;
export const Inline = 2048;
export const Suggests = 4096;
export const Multiple = 8192;
export const Titled = 16384;
export const Hidden = 32768;
export const Edited = 65536;

export interface Scope {
  parent: number;
  role?: string;
  name?: string;
  hint?: string;
  modal?: boolean;
}

export interface Target {
  document: string;
  node: number;
  text?: string;
  number?: number;
  point?: Point;
}

export interface Point {
  x: number;
  y: number;
}

export type Obstacle = string;
export const Gone = "gone";
export const IsDisabled = "disabled";
export const IsHidden = "hidden";
export const Covered = "covered";
export const NotHeld = "not_held";
export const Unsuited = "unsuited";
export const NotFound = "not_found";

export interface Problem {
  obstacle: Obstacle;
  detail?: string;
}

export interface Answer {
  value?: unknown;
  problem?: Problem;
}

export interface Landing {
  reached: boolean;
  changed: boolean;
}

export interface Range {
  min: number;
  max: number;
  now: number;
}

export interface Scroll {
  target?: Target;
  pages: number;
  all?: boolean;
}

export interface Table {
  caption: string;
  rows: string[][];
}

export interface FilePart {
  name: string;
  type: string;
  base64: string;
  last: boolean;
}

export interface Mouse {
  kind: string;
  button: string;
  clicks: number;
  at: Point;
}

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  text: string;
  modifiers: number;
}

export interface Locale {
  dayFirst: boolean;
  months: string[];
}
export const MethodPlaybooks = "playbook.list";
export const MethodPlaybookText = "playbook.text";
export const MethodSavePlaybook = "playbook.save";
export const MethodDeletePlaybook = "playbook.delete";

export interface PlaybookEntry {
  name: string;
  description: string;
  inputs: PlaybookInput[];
  steps: number;
  problem?: string;
}

export interface PlaybookInput {
  name: string;
  default?: string;
  secret?: boolean;
}

export interface SavePlaybook {
  file?: string;
  replaces?: string;
  trace?: number;
  name?: string;
}

export interface PlaybookJob {
  name: string;
  record?: boolean;
  set?: string[];
  csv?: string;
  retry?: string;
}

export type RowStatus = string;
export const RowDone = "done";
export const RowSkipped = "skipped";
export const RowFailed = "failed";
export const RowUnsure = "unsure";
export const RowNotRun = "not_run";

export interface RowResult {
  row: number;
  status: RowStatus;
  answer: string;
}

export interface Gesture {
  kind: string;
  at: number;
  node: number;
  value: string;
  checked?: boolean;
  scan?: Scan;
  document: string;
}

export interface Relayed {
  channel: string;
  message?: unknown;
}

export interface Script {
  tabId: number;
  frame: number[];
  method: string;
  arg?: unknown;
}

export interface Run {
  task: string;
  tabId: number;
  text: string;
  chat: string;
  incognito: boolean;
  nanoWindow: number;
  playbook?: PlaybookJob;
}

export type Status = string;
export const StatusDone = "done";
export const StatusFailed = "failed";
export const StatusNeedsUser = "needs_user";
export const StatusStopped = "stopped";

export interface Outcome {
  status: Status;
  answer: string;
  steps: number;
  model_calls: number;
  trace?: number;
  refused?: boolean;
  savable?: boolean;
  results?: string;
}

export interface Event {
  step?: StepReport;
  thinking?: string;
  context?: Usage;
  download?: Download;
  row?: RowResult;
  hint?: string;
}

export type StepState = string;
export const StepRunning = "running";
export const StepDone = "done";
export const StepFailed = "failed";

export interface StepReport {
  number: number;
  text: string;
  state: StepState;
  decider: string;
  note?: string;
}

export interface Usage {
  used: number;
  window: number;
}

export interface Download {
  name: string;
  done: number;
  total: number;
}

export interface Question {
  task: string;
  text: string;
  choices: string[];
}

export interface OpenQuestion {
  task: string;
  text: string;
  secret: boolean;
}

export interface Prompt {
  task: string;
  system: string;
  user: string;
  schema?: unknown;
  maxTokens: number;
}

export interface Reply {
  text: string;
  tokens: number;
}

export interface Settings {
  server: string;
  everyStep: boolean;
  shareTabs: boolean;
}
