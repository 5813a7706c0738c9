// The chosen chat model and its download, which goes on when Settings is left.
import { messageOf } from "../link/peer.ts";
import * as nano from "../models/nano.ts";
import * as wllama from "../models/wllama.ts";
import { MethodModels, MethodPullModel, MethodRemoveModel, MethodUseModel, ModelNone } from "../protocol.ts";
import type { CatalogueModel, Download, ModelChoice, Models } from "../protocol.ts";
import { Shared } from "./shared.ts";
import { call } from "./worker.ts";

export interface ModelState {
  models?: Models;
  /** Undefined until Chrome has answered. */
  nano?: Availability;
  download?: Download;
  /** Chrome gives no way to stop Nano's download. */
  pause?: () => void;
  problem?: string;
}

export const modelState: Shared<ModelState> = new Shared({});

export const wantsNano = ({ choice, label }: Models): boolean => !label && choice.model !== ModelNone;
export const runsInBrowser = ({ choice, hasLlamaCpp }: Models): boolean => choice.inBrowser || !hasLlamaCpp;

export function sizeText(bytes: number): string {
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(0)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

function adopt(models: Models): void {
  const old = modelState.value.models;
  if (old && (old.choice.model !== models.choice.model || !runsInBrowser(models))) wllama.unload();
  modelState.update({ models });
  void nano.choose(wantsNano(models) ? models.system : undefined);
}

async function attempt(work: Promise<unknown>): Promise<void> {
  modelState.update({ problem: undefined });
  await work.catch((error: unknown): void => { modelState.update({ problem: messageOf(error) }); });
}

export async function refresh(): Promise<void> {
  void nano.availability().catch((): Availability => "unavailable").then((state: Availability): void => { modelState.update({ nano: state }); });
  adopt(await call<Models>(MethodModels));
}

function store(change: Partial<ModelChoice>): Promise<void> {
  return call<Models>(MethodUseModel, { ...modelState.value.models?.choice, ...change }).then(adopt);
}

export const choose = (change: Partial<ModelChoice>): Promise<void> => attempt(store(change));
export const remove = (name: string): Promise<void> => attempt(call<Models>(MethodRemoveModel, name).then(adopt));

async function downloading(work: Promise<unknown>): Promise<void> {
  await attempt(work);
  modelState.update({ download: undefined, pause: undefined });
  // A host that cannot be reached is reported by the work itself.
  await refresh().catch((): void => undefined);
}

/** Downloads a model of the catalogue, then chooses it. */
export function pull(model: CatalogueModel): Promise<void> {
  const pauser = new AbortController();
  modelState.update({ download: { name: model.title, done: model.partial_bytes, total: model.size_bytes }, pause: (): void => { pauser.abort(); } });
  const onProgress = (download: Download): void => { modelState.update({ download }); };
  return downloading(call(MethodPullModel, model.name, { signal: pauser.signal, onProgress }).then((): Promise<void> => store({ model: model.name }), (error: unknown): void => {
    if (!pauser.signal.aborted) throw error;
  }));
}

export function downloadNano(): void {
  const show = (done: number): void => { modelState.update({ download: { name: "Gemini Nano", done, total: 1 } }); };
  show(0);
  void downloading(nano.download(show));
}
