// Gives the test-only LanguageModel the ways of other Chrome builds. A test sets them in `quirks`.
(() => {
  const quirks = (globalThis.quirks = { created: [], inputs: [], ...JSON.parse(sessionStorage.quirks ?? "{}") });
  const { create, availability } = LanguageModel;
  const hasImage = (options) => options.expectedInputs.some(({ type }) => type === "image");

  function wrap(session, options) {
    const names = quirks.olderNames ? ["inputQuota", "inputUsage", "measureInputUsage"] : ["contextWindow", "contextUsage", "measureContextUsage"];
    const textOf = (input) => (typeof input === "string" ? input : input[0].content.find(({ type }) => type === "text").value);
    return {
      [names[0]]: session.contextWindow,
      get [names[1]]() { return session.contextUsage; },
      [names[2]]: (input) => session.measureContextUsage(textOf(input)),
      clone: async (cloning) => wrap(await session.clone(cloning), options),
      destroy: () => session.destroy(),
      promptStreaming(input, prompting) {
        quirks.inputs.push({ input, ...prompting });
        if (typeof input !== "string" && !hasImage(options)) throw new DOMException("Images were not declared.", "NotSupportedError");
        if (quirks.crashes) throw new DOMException("Other generic failures occurred.", "UnknownError");
        if (quirks.speculative && prompting.responseConstraint) throw new DOMException("Constraints do not work with speculative decoding.", "NotSupportedError");
        return session.promptStreaming(textOf(input), prompting);
      },
    };
  }

  LanguageModel.availability = async (options) => (hasImage(options) && !quirks.vision ? "unavailable" : availability(options));
  LanguageModel.create = async (options) => {
    if (quirks.speculative && options.samplingMode !== "most-predictable") throw new DOMException("Sampling must be greedy.", "NotSupportedError");
    quirks.created.push(options);
    return wrap(await create(options), options);
  };
})();
