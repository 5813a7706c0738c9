// A test-only LanguageModel that follows the Prompt API's rules. The test supplies each reply.
(() => {
  const asked = [];
  let wake = () => {};
  let state = sessionStorage.availability ?? "available";
  globalThis.liveSessions = 0;
  globalThis.nextPrompt = async () => {
    while (asked.length === 0) await new Promise((resolve) => (wake = resolve));
    globalThis.answering = asked.shift();
    return answering.prompt;
  };

  function checkOptions({ temperature, topK, expectedOutputs }) {
    if ((temperature === undefined) !== (topK === undefined)) throw new DOMException("Give both topK and temperature, or neither.", "NotSupportedError");
    if (!expectedOutputs?.[0].languages) throw new TypeError("No output language.");
  }

  class Session extends EventTarget {
    #history;
    #destroyed = false;
    contextWindow = 2048;
    constructor(history) {
      super();
      this.#history = history;
      globalThis.liveSessions++;
    }
    get contextUsage() {
      return Math.ceil(this.#history.map(({ content }) => content).join("").length / 4);
    }
    async measureContextUsage(input) {
      return Math.ceil(input.length / 4);
    }
    #check(signal) {
      if (this.#destroyed) throw new DOMException("The session was destroyed.", "InvalidStateError");
      signal?.throwIfAborted();
    }
    async clone({ signal } = {}) {
      this.#check(signal);
      return new Session([...this.#history]);
    }
    destroy() {
      if (!this.#destroyed) globalThis.liveSessions--;
      this.#destroyed = true;
    }
    promptStreaming(user, { signal, responseConstraint, omitResponseConstraintInput } = {}) {
      this.#check(signal);
      if (typeof responseConstraint === "string" || (omitResponseConstraintInput && !responseConstraint)) throw new TypeError("Bad constraint.");
      return new ReadableStream({
        start: (stream) => {
          if (this.contextUsage + user.length / 4 > this.contextWindow) return stream.error(new DOMException("Too large.", "QuotaExceededError"));
          signal?.addEventListener("abort", () => stream.error(signal.reason));
          const reply = (text) => {
            if (signal?.aborted) return;
            this.#history.push({ role: "user", content: user }, { role: "assistant", content: text });
            for (const delta of text.match(/.{1,7}/gsu) ?? []) stream.enqueue(delta);
            stream.close();
          };
          asked.push({ reply, signal, prompt: { system: this.#history[0]?.content, user, schema: JSON.stringify(responseConstraint) } });
          wake();
        },
      });
    }
  }

  globalThis.LanguageModel = {
    async availability(options) {
      checkOptions(options);
      return state;
    },
    async create(options) {
      checkOptions(options);
      if (state === "unavailable") throw new DOMException("Unavailable.", "NotSupportedError");
      if (options.initialPrompts?.slice(1).some(({ role }) => role === "system")) throw new TypeError("A system message must come first.");
      if (state !== "available") {
        if (!navigator.userActivation.isActive) throw new DOMException("A download needs a gesture.", "NotAllowedError");
        const monitor = new EventTarget();
        options.monitor?.(monitor);
        monitor.dispatchEvent(Object.assign(new Event("downloadprogress"), { loaded: 0.5, total: 1 }));
        await new Promise((resolve) => (globalThis.finishDownload = resolve));
        state = "available";
      }
      return new Session([...(options.initialPrompts ?? [])]);
    },
  };
})();
