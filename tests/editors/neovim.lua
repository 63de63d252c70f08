-- What a user does in Neovim. Each action prints its answer on standard output.

local PATIENCE = 60000

local function wait(what, condition)
  assert(vim.wait(PATIENCE, condition, 20), "timed out waiting for " .. what)
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

local function visit(file, word)
  vim.cmd.edit(file)
  wait("the server", function()
    return #vim.lsp.get_clients({ bufnr = 0, name = "premsel" }) > 0
  end)
  assert(vim.fn.search(word) > 0, word .. " is not in the file")
end

local actions = {}

function actions.hover(file, word)
  visit(file, word)
  vim.api.nvim_feedkeys("K", "x", false)
  wait("the hover", function()
    return vim.b.lsp_floating_preview ~= nil
  end)
  return text_of(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview))
end

function actions.try_atp(file, word)
  visit(file, word)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title == "Try ATP"
    end,
  })
  wait("the proof", function()
    return vim.bo.modified
  end)
  return text_of(0)
end

-- The second file gets the server, so by then the first has had its chance.
function actions.count_servers(file, other_file, word)
  vim.cmd.edit(file)
  local buffer = vim.api.nvim_get_current_buf()
  visit(other_file, word)
  return tostring(#vim.lsp.get_clients({ bufnr = buffer }))
end

io.stdout:write(actions[arg[1]](unpack(arg, 2)))
