import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { secondsPerByte } from "../models/pace.ts";
import { ModelNano, ModelNone, type CatalogueModel, type Models } from "../protocol.ts";
import { NanoDownload } from "./ModelNotice.tsx";
import { choose, modelState, pull, remove, runsInBrowser, sizeText, wantsNano } from "./models.ts";
import { Toggle } from "./Toggle.tsx";
import { useShared } from "./shared.ts";

interface OptionProps {
  name: string;
  title: string;
  detail: string;
  checked: boolean;
  disabled?: boolean;
  children?: ComponentChildren;
}

function Option({ name, title, detail, checked, disabled, children }: OptionProps): JSX.Element {
  // The mark moves only once the host has accepted the choice.
  const onClick = (event: Event): void => {
    event.preventDefault();
    void choose({ model: name });
  };
  return (
    <div class="model" data-model={name}>
      <label class="toggle">
        <input type="radio" name="model" checked={checked} disabled={disabled} onClick={onClick} />
        <span>{title}<small>{detail}</small></span>
      </label>
      {children}
    </div>
  );
}

function nanoAdvice(state?: Availability): string {
  switch (state) {
    case undefined:
      return "Asking Chrome…";
    case "available":
      return "Ready. It is part of Chrome.";
    case "downloadable":
      return "Chrome can download it. It needs 22 GB free.";
    case "downloading":
      return "Chrome is downloading it. Plain requests work meanwhile.";
    case "unavailable":
      return "LanguageModel" in globalThis
        ? "Not available here. It needs Google Chrome, 22 GB free, over 4 GB of video memory or 16 GB of memory, and On-device AI turned on in Settings > System. chrome://on-device-internals says which is missing. Or choose a model below."
        : "This browser has no Prompt API, or a policy has turned it off. Use Google Chrome, or choose a model below.";
  }
}

function durationText(seconds: number): string {
  return seconds < 90 ? `${Math.max(5, Math.round(seconds / 5) * 5).toString()} s` : `${(seconds / 60).toFixed(0)} min`;
}

function Entry({ model, inBrowser, pace }: { model: CatalogueModel; inBrowser: boolean; pace: number }): JSX.Element {
  const { download, pause } = useShared(modelState);
  const canRun = model.fits_browser || !inBrowser;
  const facts = [
    `${sizeText(model.memory_bytes)} of memory`, `${model.window.toLocaleString()} tokens`, model.reasons && "reasons", model.calls_tools && "calls tools", model.licence,
    !model.tested && "not yet run with Errand", !canRun && "needs llama.cpp", canRun && inBrowser && pace > 0 && `roughly ${durationText(pace * model.size_bytes)} a step here`,
  ];
  const isPulling = download?.name === model.title;
  const pullText = model.partial_bytes ? `Resume (${sizeText(Math.max(0, model.size_bytes - model.partial_bytes))} left)` : `Download (${sizeText(model.size_bytes)})`;
  return (
    <Option name={model.name} title={model.title + (model.recommended ? " (recommended)" : "")} detail={facts.filter(Boolean).join(" · ")} checked={model.in_use} disabled={!model.installed || !canRun}>
      {isPulling && <button class="pause" onClick={pause}>Pause</button>}
      {!isPulling && !model.installed && canRun && <button class="pull" disabled={download !== undefined} onClick={(): void => { void pull(model); }}>{pullText}</button>}
      {!isPulling && (model.installed || model.partial_bytes > 0) && <button class="remove" aria-label={`Remove ${model.title}`} onClick={(): void => { void remove(model.name); }}>Remove</button>}
    </Option>
  );
}

export function ModelPicker({ models, server }: { models: Models; server: string }): JSX.Element {
  const { nano, download } = useShared(modelState);
  const { choice, catalogue, label } = models;
  const inBrowser = runsInBrowser(models);
  const [pace, setPace] = useState(0);
  useEffect((): void => { if (inBrowser) void secondsPerByte().then(setPace); }, [inBrowser]);
  const isOwnFile = label !== "" && choice.model !== "" && !catalogue.some((model: CatalogueModel): boolean => model.in_use);
  return (
    <>
      <div class="models" role="radiogroup" aria-label="Chat model">
        <Option name={ModelNano} title="Gemini Nano" detail={nanoAdvice(nano)} checked={wantsNano(models)}>
          {!download && (nano === "downloadable" || nano === "downloading") && <NanoDownload state={nano} />}
        </Option>
        {server && <Option name="" title="Your server" detail={server} checked={choice.model === ""} />}
        {isOwnFile && <Option name={choice.model} title={label} detail={choice.model} checked />}
        {catalogue.map((model: CatalogueModel): JSX.Element => <Entry key={model.name} model={model} inBrowser={inBrowser} pace={pace} />)}
        <Option name={ModelNone} title="No chat model" detail="The planner works alone." checked={choice.model === ModelNone} />
      </div>
      {inBrowser && <small class="engine">Downloaded models run in the browser{pace > 0 && ", which has no GPU here and is slow"}. {!models.hasLlamaCpp && "Install llama.cpp, and Errand uses it instead."}</small>}
      {models.hasLlamaCpp && <Toggle name="inBrowser" isOn={choice.inBrowser} label="Run downloaded models in the browser" detail="Otherwise llama.cpp runs them, which is much faster." onChange={(inBrowser: boolean): void => { void choose({ inBrowser }); }} />}
      <Toggle name="think" isOn={choice.think} label="Let the model think first" detail="For models that reason. Each step takes longer." onChange={(think: boolean): void => { void choose({ think }); }} />
    </>
  );
}
