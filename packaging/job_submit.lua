-- Goes beside slurm.conf on the controller, with JobSubmitPlugins=lua. If you have such a script,
-- copy the two lines that name sadvise into it, ahead of your own checks.
-- Whatever is amiss with sadvise, even its absence, jobs go in unchanged.
local found, sadvise = pcall(dofile, "/opt/sadvise/lib/slurm/sadvise.lua")

function slurm_job_submit(job_desc, part_list, submit_uid)
  if found then sadvise.submit(job_desc, submit_uid) end
  return slurm.SUCCESS
end

function slurm_job_modify(job_desc, job_rec, part_list, modify_uid)
  return slurm.SUCCESS
end
