const place = /** @type {HTMLElement} */ (document.getElementById("reference"));

document.documentElement.classList.toggle("dark-mode", matchMedia("(prefers-color-scheme: dark)").matches);

/** @type {any} */ (window).SwaggerUIBundle({
  domNode: place,
  url: place.dataset.schema,
  deepLinking: true,
  docExpansion: "none",
  defaultModelsExpandDepth: -1,
  validatorUrl: null, // it would send the schema's address to another host
  syntaxHighlight: false, // it styles inline
});
