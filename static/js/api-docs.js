const node = document.getElementById("reference");

SwaggerUIBundle({
  domNode: node,
  url: node.dataset.schema,
  deepLinking: true,
  defaultModelsExpandDepth: -1,
  // The badge would send the schema's address to an outside service.
  validatorUrl: null,
  // The page has its own heading.
  plugins: [() => ({ components: { InfoContainer: () => null } })],
});
