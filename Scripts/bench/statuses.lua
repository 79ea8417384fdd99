-- Makes wrk count the answers whose status is not 200. By itself it counts only those from 400 on.
local threads = {}
others = 0

function setup(thread)
  table.insert(threads, thread)
end

function response(status)
  if status ~= 200 then others = others + 1 end
end

function done()
  for _, thread in ipairs(threads) do
    if thread:get("others") > 0 then print("Non-200 responses: " .. thread:get("others")) end
  end
end
