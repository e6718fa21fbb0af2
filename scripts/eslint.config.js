// The linter's recommended rules, for the script of the report page.
module.exports = [
  require("@eslint/js").configs.recommended,
  { languageOptions: { sourceType: "script", globals: require("globals").browser } },
];
