-- Works in prefabs/cub.yaml, whose third line has a misspelt base, and notes what it sees.
local function wait_until(what, is_done) assert(vim.wait(20000, is_done, 10), "no " .. what) end

local function drive()
  local seen = { completions = {} }
  local cub = vim.api.nvim_get_current_buf()
  wait_until("diagnostic", function() return #vim.diagnostic.get(cub) > 0 end)
  seen.diagnostic = vim.diagnostic.get(cub)[1].message

  vim.api.nvim_win_set_cursor(0, { 3, 15 })
  local place = vim.lsp.util.make_position_params(0, "utf-16")
  local _, reply = next(vim.lsp.buf_request_sync(cub, "textDocument/completion", place, 20000))
  for _, item in ipairs(reply.result) do table.insert(seen.completions, item.label) end

  vim.api.nvim_buf_set_text(cub, 2, 15, 2, 16, { "c" })
  wait_until("clearing", function() return #vim.diagnostic.get(cub) == 0 end)
  vim.lsp.buf.definition()
  wait_until("definition", function() return vim.api.nvim_get_current_buf() ~= cub end)
  seen.definition = { vim.fn.expand("%:t"), vim.fn.line(".") }

  vim.lsp.buf.rename("Brute")
  wait_until("rename", function() return vim.bo.modified end)
  vim.cmd("silent wall")
  vim.fn.writefile({ vim.fn.json_encode(seen) }, "seen.json")
end

local has_passed, why = pcall(drive)
if not has_passed then io.stderr:write(why, "\n") end
vim.cmd(has_passed and "qall!" or "cquit")
