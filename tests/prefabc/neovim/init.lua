local prefabc
vim.api.nvim_create_autocmd("FileType", {
  pattern = "yaml",
  callback = function(event)
    prefabc = prefabc or vim.lsp.start_client({
      name = "prefabc",
      cmd = { "prefabc", "lsp" },
      root_dir = vim.fn.getcwd(),
    })
    vim.lsp.buf_attach_client(event.buf, prefabc)
    vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"
  end,
})
