#include "plugin/job_submit/job_description.h"

#include <slurm/slurm_version.h>

#include <span>

#include "common/protocol/job_variables.h"
#include "plugin/slurm_api/tres_spelling.h"

// Exported by Slurm for plugins, but absent from its public headers.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
char* slurm_xstrdup(const char* text);
void slurm_xfree(void** pointer);
void* slurm_xrecalloc(void** pointer, size_t count, size_t size, bool clear, bool may_fail,
                      const char* file, int line, const char* function);
}
// NOLINTEND(readability-identifier-naming)

namespace sadvise::job_submit {
namespace {

std::string Text(const char* field) { return field != nullptr ? field : ""; }

// Slurm marks "not given" with the two largest values of a field's type.
template <typename Number>
Number Given(Number field) {
  return field >= std::numeric_limits<Number>::max() - 1 ? 0 : field;
}

// Of an array of NAME=value. That of spank_job_env has no null pointer at its end.
std::optional<std::string> Find(char** entries, std::uint32_t count, std::string_view name) {
  for (const char* text : std::span(entries, entries != nullptr ? count : 0)) {
    const std::string_view entry = text != nullptr ? text : "";
    if (entry.starts_with(name) && entry.substr(name.size()).starts_with('=')) {
      return std::string(entry.substr(name.size() + 1));
    }
  }
  return std::nullopt;
}

// Only changes an entry that is there, unless `add`.
void Set(char**& entries, std::uint32_t& count, const std::string& entry,
         bool add = true) noexcept {
  const std::string_view prefix = std::string_view(entry).substr(0, entry.find('=') + 1);
  for (char*& old : std::span(entries, entries != nullptr ? count : 0)) {
    if (old == nullptr || !std::string_view(old).starts_with(prefix)) continue;
    Assign(old, entry);
    add = false;
  }
  if (!add) return;
  slurm_xrecalloc(reinterpret_cast<void**>(&entries), count + 2, sizeof(char*), true, false,
                  __FILE__, __LINE__, "Set");
  entries[count++] = slurm_xstrdup(entry.c_str());
  entries[count] = nullptr;
}

using Candidates = std::initializer_list<std::pair<const char*, bool>>;

std::vector<std::string> ThoseGiven(Candidates candidates) {
  std::vector<std::string> names;
  for (const auto& [name, given] : candidates) {
    if (given) names.emplace_back(name);
  }
  return names;
}

std::vector<std::string> Ties(const job_desc_msg_t& job) {
  return ThoseGiven({
      {kConstraintTie, job.features != nullptr},
      {"--batch", job.batch_features != nullptr},
      {"--prefer", job.prefer != nullptr},
      {"--nodelist", job.req_nodes != nullptr},
      {"--exclude", job.exc_nodes != nullptr},
      {"--reservation", job.reservation != nullptr},
      {kExclusiveTie, job.shared != NO_VAL16 && job.shared != JOB_SHARED_OK},
      {"--mem=0", job.pn_min_memory == 0 || job.pn_min_memory == MEM_PER_CPU},
      {"--tmp", Given(job.pn_min_tmp_disk) > 0},
      {"--mincpus", Given(job.pn_min_cpus) > std::max<unsigned>(Given(job.cpus_per_task), 1) *
                                                 std::max<unsigned>(Given(job.ntasks_per_node), 1)},
      {kTasksPerGpuTie, Given(job.ntasks_per_tres) > 0},
      {"--overcommit", Given(job.overcommit) > 0},
      {"--immediate", Given(job.immediate) > 0},
      {"--deadline", job.deadline != 0},
      {"--core-spec", Given(job.core_spec) > 0},
      {"a layout of sockets, cores or threads",
       Given(job.sockets_per_node) + Given(job.cores_per_socket) + Given(job.threads_per_core) +
               Given(job.ntasks_per_socket) + Given(job.ntasks_per_core) >
           0},
      {kComponentsTie, job.het_job_offset != NO_VAL},
  });
}

std::vector<std::string> Layout(const job_desc_msg_t& job) {
  const std::uint32_t distribution = Given(job.task_dist) & SLURM_DIST_STATE_BASE;
  return ThoseGiven({
    {"--contiguous", Given(job.contiguous) > 0}, {"--spread-job", (job.bitflags & SPREAD_JOB) != 0},
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(24, 5, 0)
        {"--segment", Given(job.segment_size) > 0},
#endif
        {kDistributionLayout, distribution != 0 && distribution != SLURM_DIST_UNKNOWN},
        {kRangeLayout, Given(job.max_nodes) > Given(job.min_nodes)},
  });
}

void Rewrite(const Move& move, const std::string& tres, job_desc_msg_t& job) noexcept {
  Assign(job.partition, move.partition);
  Assign(job.features, move.constraint);
  if (!move.account.empty()) Assign(job.account, move.account);
  if (!move.qos.empty()) Assign(job.qos, move.qos);
  for (char** field :
       {&job.tres_per_job, &job.tres_per_node, &job.tres_per_socket, &job.tres_per_task,
        &job.cpus_per_tres, &job.mem_per_tres, &job.tres_bind, &job.tres_freq}) {
    slurm_xfree(reinterpret_cast<void**>(field));
  }
  Assign(job.tres_per_node, tres);
  job.ntasks_per_tres = NO_VAL16;
  job.bitflags &= ~static_cast<std::uint64_t>(GRES_ENFORCE_BIND | GRES_DISABLE_BIND);
  // Without a task count, srun would divide the new cores among copies of the program.
  job.bitflags |= JOB_CPUS_SET | JOB_NTASKS_SET;
  job.num_tasks = move.tasks;
  job.min_nodes = job.max_nodes = 1;
  job.cpus_per_task = static_cast<std::uint16_t>(move.cpus_per_task);
  job.min_cpus = move.tasks * move.cpus_per_task;
  job.pn_min_cpus = static_cast<std::uint16_t>(job.min_cpus);
  if (move.time_limit_minutes > 0) job.time_limit = move.time_limit_minutes;
  if (move.memory_per_node_mb + move.memory_per_cpu_mb > 0) {
    job.pn_min_memory =
        move.memory_per_cpu_mb > 0 ? move.memory_per_cpu_mb | MEM_PER_CPU : move.memory_per_node_mb;
    job.bitflags |= JOB_MEM_SET;
  }
}

}  // namespace

void Assign(char*& field, const std::string& text) noexcept {
  slurm_xfree(reinterpret_cast<void**>(&field));
  field = text.empty() ? nullptr : slurm_xstrdup(text.c_str());
}

Request ReadRequest(const job_desc_msg_t& job, std::uint32_t submit_uid) {
  Request request;
  request.uid = job.user_id != NO_VAL ? job.user_id : submit_uid;
  const auto spank = [&](const std::string& name) {
    return Find(job.spank_job_env, job.spank_job_env_size, name);
  };
  for (const OptionSpec& spec : kOptionSpecs) {
    if (const auto text = spank(SpankOptionVariable(spec.name))) request.options[spec.name] = *text;
  }
  request.script = Text(job.script);
  for (std::uint32_t i = 1; i < job.argc; ++i) request.arguments.push_back(Text(job.argv[i]));
  request.submit_line = Text(job.submit_line);
  request.partition = Text(job.partition);
  request.account = Text(job.account);
  request.qos = Text(job.qos);
  request.tres_per_job = Text(job.tres_per_job);
  request.tres_per_node = Text(job.tres_per_node);
  request.tres_per_socket = Text(job.tres_per_socket);
  request.tres_per_task = Text(job.tres_per_task);
  request.cpus_per_tres = Text(job.cpus_per_tres);
  request.mem_per_tres = Text(job.mem_per_tres);
  request.nodes = std::max(Given(job.min_nodes), Given(job.max_nodes));
  request.tasks = std::max<std::uint32_t>(Given(job.num_tasks), Given(job.ntasks_per_node));
  request.cpus_per_task = Given(job.cpus_per_task);
  request.time_limit_minutes = job.time_limit != NO_VAL ? job.time_limit : 0;
  const std::uint64_t memory = Given(job.pn_min_memory);
  ((memory & MEM_PER_CPU) != 0 ? request.memory_per_cpu_mb : request.memory_per_node_mb) =
      memory & ~MEM_PER_CPU;
  request.array = Text(job.array_inx);
  request.ties = Ties(job);
  request.layout = Layout(job);
  request.deferred = job.priority == 0 || job.begin_time != 0 || job.dependency != nullptr;
  request.client = spank(kClientVariable).value_or("");
  request.name = Text(job.name);
  request.comment = Text(job.comment);
  request.folder = Text(job.work_dir);
  request.constraint = Text(job.features);
  request.tasks_per_node = Given(job.ntasks_per_node);
  request.tasks_per_gpu = Given(job.ntasks_per_tres);
  request.switches = Given(job.req_switch);
  request.exclusive = job.shared == JOB_SHARED_NONE;
  request.no_requeue = job.requeue == 0;
  request.requeue = job.requeue == 1;
  if (job.open_mode != 0)
    request.open_mode = job.open_mode == OPEN_MODE_APPEND ? "append" : "truncate";
  request.input = Text(job.std_in);
  for (const char* pattern : {job.std_out, job.std_err}) {
    if (pattern != nullptr) request.outputs.push_back(Text(pattern));
  }
  request.pad = spank(kPadVariable).value_or("");
  std::vector<std::string_view> environment;
  for (const char* entry :
       std::span(job.environment, job.environment != nullptr ? job.env_size : 0)) {
    if (entry != nullptr) environment.emplace_back(entry);
  }
  DigestVariables(environment, request);
  request.explain = Find(job.environment, job.env_size, kExplainVariable).has_value();
  return request;
}

void ClearDecision(job_desc_msg_t& job) {
  for (const char* name : {kTicketVariable, kRollbackPlanVariable})
    Set(job.environment, job.env_size, Format("{}=", name), false);
  Set(job.spank_job_env, job.spank_job_env_size, Format("{}=", kTokenVariable), false);
}

void Apply(const Edit& edit, job_desc_msg_t& job) {
  std::vector<std::string> variables;
  for (const auto& [name, value] : edit.environment)
    variables.push_back(Format("{}={}", name, value));
  const std::string token = Format("{}={}", kTokenVariable, edit.token);
  const std::string no_restarts = Format("{}=", kRestartsVariable);
  const std::string tres = slurm_api::TresOf(edit.move.gres);

  if (!edit.move.partition.empty()) Rewrite(edit.move, tres, job);
  if (!edit.comment.empty()) Assign(job.comment, edit.comment);
  if (edit.switches > 0) {
    job.req_switch = edit.switches;
    job.wait4switch = edit.switch_wait_seconds;
  }
  if (edit.appends_output) job.open_mode = OPEN_MODE_APPEND;
  if (!edit.prefer.empty()) Assign(job.prefer, edit.prefer);
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(24, 5, 0)
  if (edit.segment > 0) job.segment_size = static_cast<std::uint16_t>(edit.segment);
#endif
  if (!edit.token.empty()) Set(job.spank_job_env, job.spank_job_env_size, token);
  if (job.script == nullptr) return;  // srun and salloc keep their environment to themselves
  // That of the job that submitted this one would make its first start look like a second.
  if (!edit.token.empty()) Set(job.environment, job.env_size, no_restarts, false);
  for (const std::string& entry : variables) Set(job.environment, job.env_size, entry);
}

}  // namespace sadvise::job_submit
