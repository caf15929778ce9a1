vim.filetype.add({ extension = { qtn = "qtn" } })
vim.lsp.config("qtn", {
  cmd = { "qtn", "lsp" },
  filetypes = { "qtn", "toml", "yaml", "json", "jsonc", "ron", "csv", "tsv" },
  root_markers = { "qtn.toml" },
  workspace_required = true,
})
vim.lsp.enable("qtn")
