-- The language server through a real client. Run it in a folder that `qtn init` has just filled:
-- nvim --clean --headless -u qtn.lua -l test.lua

---@param what string
---@param holds fun(): boolean
local function wait_until(what, holds)
  assert(vim.wait(20000, holds, 10), "waited in vain for " .. what)
end

---@param file string
local function open(file)
  vim.cmd.edit({ file, bang = true })
  wait_until("the server", function()
    return #vim.lsp.get_clients({ bufnr = 0, name = "qtn" }) == 1
  end)
end

---@return string
local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n")
end

---@param lines string[]
local function set_text(lines)
  vim.api.nvim_buf_set_lines(0, 0, -1, false, lines)
end

---Asks at the cursor.
---@param method string
---@return any
local function ask(method)
  local client = vim.lsp.get_clients({ bufnr = 0, name = "qtn" })[1]
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local response = assert(client:request_sync(method, params, 20000, vim.api.nvim_get_current_buf()))
  assert(not response.err, vim.inspect(response.err))
  return response.result
end

---Types at the end of the file, and takes a completion.
---@param typed string
---@param label string
local function complete(typed, label)
  set_text(vim.split(text() .. typed, "\n"))
  vim.api.nvim_win_set_cursor(0, { vim.fn.line("$"), #vim.fn.getline("$") })
  for _, item in ipairs(ask("textDocument/completion").items) do
    if item.label == label then
      vim.lsp.util.apply_text_edits({ item.textEdit }, vim.api.nvim_get_current_buf(), "utf-16")
      return
    end
  end
  error(label .. " is not offered after " .. text())
end

---@param count integer
local function wait_for_diagnostics(count)
  wait_until(count .. " diagnostics", function()
    return #vim.diagnostic.get(0) == count
  end)
end

vim.cmd("filetype on")
vim.o.virtualedit = "onemore"

open("data/chief.toml")
complete("[chief]\n", "extends")
complete(" = ", "goblin")
complete("\n", "Character")
complete(".", "skill_cooldown")
complete(" = 3", "3s")
assert(text() == '[chief]\nextends = "goblin"\nCharacter.skill_cooldown = "3s"', text())

vim.fn.search("cooldown", "cw")
local hover = ask("textDocument/hover").contents.value
assert(hover:find("180 frames", 1, true), hover)
assert(vim.endswith(ask("textDocument/definition")[1].uri, "game.qtn"))

local line = '"🐉 é" = { extends = "goblin", Character.helth = 9 }'
set_text({ line })
wait_for_diagnostics(1)
local problem = vim.diagnostic.get(0)[1]
assert(line:sub(problem.col + 1, problem.end_col) == "helth", vim.inspect(problem))
vim.lsp.buf.code_action({ apply = true })
wait_for_diagnostics(0)
assert(text() == line:gsub("helth", "health"), text())

vim.fn.search("goblin", "cw")
vim.lsp.buf.rename("gremlin")
wait_until("the rename", function()
  return text():find("gremlin", 1, true) ~= nil
end)
vim.cmd("silent wall")
local shown = vim.system({ "qtn", "show", "goblin" }):wait()
assert(shown.code == 0, shown.stderr)
assert(vim.fn.readfile("data/monsters.toml")[1] == "[gremlin]")
print("Neovim and the language server agree")
