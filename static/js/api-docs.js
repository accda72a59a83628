const node = document.getElementById("reference");

const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.onchange();

SwaggerUIBundle({
  domNode: node,
  url: node.dataset.schema,
  defaultModelsExpandDepth: -1,
  defaultModelRendering: "model",
  defaultModelExpandDepth: 3,
  syntaxHighlight: false,
  // The badge would send the schema's address to an outside service.
  validatorUrl: null,
  plugins: [
    ({ React }) => ({
      components: {
        // The page has its own heading and main landmark, and a link inside a button confuses screen readers.
        BaseLayout: ({ getComponent }) =>
          ["AuthorizeBtnContainer", "operations"].map((key) => React.createElement(getComponent(key, true), { key })),
        DeepLink: ({ text }) => React.createElement("span", null, text),
      },
    }),
  ],
});

// Swagger UI leaves its fold buttons without a name.
new MutationObserver(() => {
  for (const button of node.querySelectorAll(".model-box-control")) button.ariaLabel ??= "Details";
}).observe(node, { childList: true, subtree: true });
