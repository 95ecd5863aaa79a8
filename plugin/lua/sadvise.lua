-- sadvise for a site's job_submit.lua:
--
--   local found, sadvise = pcall(dofile, "/opt/sadvise/lib/slurm/sadvise.lua")
--   function slurm_job_submit(job_desc, part_list, submit_uid)
--     if found then sadvise.submit(job_desc, submit_uid) end
--     return slurm.SUCCESS
--   end
--
-- `submit` never raises an error. If anything is amiss, the job stays as it is.
local folder = debug.getinfo(1, "S").source:match("^@(.*/)") or ""
local adapter, fault = package.loadlib(folder .. "sadvise_lua.so", "sadvise_submit")
if not adapter then slurm.log_error("sadvise: %s; jobs go in unchanged", fault) end

local function submit(job_desc, submit_uid)
  local native = getmetatable(job_desc)
  local message = adapter(native._job_desc, string.format("%.0f", submit_uid), native.__index)
  if message then slurm.log_user("%s", message) end
end

return {
  submit = function(job_desc, submit_uid)
    if not adapter then return end
    local done, why = pcall(submit, job_desc, submit_uid)
    if not done then slurm.log_error("sadvise: %s", tostring(why)) end
  end,
}
