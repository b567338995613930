-- Uses the manual's keys as a person would, and writes what it saw to seen.json.
local seen = {}

local function press(keys)
  vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes(keys, true, false, true), 'mtx', false)
end

local function await(what, condition)
  assert(vim.wait(30000, condition, 20), 'it did not happen: ' .. what)
end

local function go_to(word)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(word) > 0, word)
end

local function listed(get)
  await('a list', function() return #get() > 0 end)
  local texts = vim.tbl_map(function(item) return vim.trim(item.text) end, get())
  vim.cmd('cclose | lclose')
  vim.fn.setqflist({}, 'f')
  return texts
end

vim.o.completeopt = 'menuone'
vim.ui.select = function(items, _, choose) choose(items[1], 1) end
vim.ui.input = function(_, confirm) confirm('side') end

local function session()
  vim.cmd('edit ' .. vim.fn.fnameescape('my graph.yaml'))
  local graph = vim.api.nvim_get_current_buf()
  await('an error', function() return #vim.diagnostic.get(graph) > 0 end)
  local fault = vim.diagnostic.get(graph)[1]
  seen.fault = {vim.fn.getline(fault.lnum + 1):sub(fault.col + 1, fault.end_col), fault.message}

  go_to('cuont')
  press('gra')
  await('the fix', function() return #vim.diagnostic.get(graph) == 0 end)

  go_to('points')
  press('K')
  await('the hover', function() return #vim.api.nvim_list_wins() > 1 end)
  local window = vim.api.nvim_list_wins()[2]
  seen.hover = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false), '\n')
  vim.api.nvim_win_close(window, true)

  -- The answer comes while Neovim is still in insert mode.
  vim.keymap.set('i', '<F2>', function() await('the menu', function() return vim.fn.pumvisible() == 1 end) end)
  go_to('^outputs')
  press('o<C-u>  more: 1 + $par<C-x><C-o><F2><C-y>.ar<C-x><C-o><F2><C-y><Esc>')

  go_to('\\$part')
  press('grr')
  seen.references = listed(vim.fn.getqflist)
  press('gO')
  seen.outline = listed(function() return vim.list_extend(vim.fn.getqflist(), vim.fn.getloclist(0)) end)

  go_to('width')
  -- Neovim waits only a second for a definition, which a busy machine may miss.
  for _ = 1, 10 do
    if vim.api.nvim_get_current_buf() == graph then press('<C-]>') end
  end
  seen.definition = {vim.fn.expand('%:t'), vim.fn.line('.')}
  press('grn')
  await('the rename', function() return vim.fn.search('side', 'n') > 0 end)
  vim.cmd('wall')
end

local done, problem = xpcall(session, debug.traceback)
seen.problem = not done and problem or nil
vim.fn.writefile({vim.fn.json_encode(seen)}, 'seen.json')
vim.cmd('qall!')
