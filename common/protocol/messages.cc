// A message is a header, then `name=value` fields, then a trailer, each ended by a zero byte, which
// no string of Slurm's can hold. Unknown fields are skipped.
#include "common/protocol/messages.h"

#include <algorithm>
#include <concepts>

namespace sadvise::inline protocol {
namespace {

constexpr std::string_view kHeader{"sadvise/1\0", 10};
constexpr std::string_view kTrailer{"end\0", 4};

template <typename T, typename Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

template <Is<Request> R, typename Visitor>
void ForEachField(R& request, Visitor&& visit) {
  visit("uid", request.uid);
  visit("option", request.options);
  visit("script", request.script);
  visit("argument", request.arguments);
  visit("submit_line", request.submit_line);
  visit("partition", request.partition);
  visit("account", request.account);
  visit("qos", request.qos);
  visit("tres_per_job", request.tres_per_job);
  visit("tres_per_node", request.tres_per_node);
  visit("tres_per_socket", request.tres_per_socket);
  visit("tres_per_task", request.tres_per_task);
  visit("cpus_per_tres", request.cpus_per_tres);
  visit("mem_per_tres", request.mem_per_tres);
  visit("nodes", request.nodes);
  visit("tasks", request.tasks);
  visit("cpus_per_task", request.cpus_per_task);
  visit("time_limit_minutes", request.time_limit_minutes);
  visit("memory_per_node_mb", request.memory_per_node_mb);
  visit("memory_per_cpu_mb", request.memory_per_cpu_mb);
  visit("array", request.array);
  visit("tie", request.ties);
  visit("client", request.client);
  visit("name", request.name);
  visit("comment", request.comment);
  visit("folder", request.folder);
  visit("constraint", request.constraint);
  visit("tasks_per_node", request.tasks_per_node);
  visit("tasks_per_gpu", request.tasks_per_gpu);
  visit("switches", request.switches);
  visit("exclusive", request.exclusive);
  visit("no_requeue", request.no_requeue);
  visit("explain", request.explain);
  visit("layout", request.layout);
  visit("deferred", request.deferred);
  visit("requeue", request.requeue);
  visit("open_mode", request.open_mode);
  visit("variable", request.variables);
  visit("input", request.input);
  visit("output", request.outputs);
  visit("pad", request.pad);
}

template <Is<Move> M, typename Visitor>
void ForEachField(M& move, Visitor&& visit) {
  visit("cpu_partition", move.partition);
  visit("tasks", move.tasks);
  visit("cpus_per_task", move.cpus_per_task);
  visit("time_limit_minutes", move.time_limit_minutes);
  visit("memory_per_node_mb", move.memory_per_node_mb);
  visit("memory_per_cpu_mb", move.memory_per_cpu_mb);
  visit("gres", move.gres);
  visit("constraint", move.constraint);
  visit("account", move.account);
  visit("qos", move.qos);
}

template <Is<RollbackPlan> W, typename Visitor>
void ForEachField(W& rollback_plan, Visitor&& visit) {
  ForEachField(rollback_plan.request, visit);
  visit("changed_partition", rollback_plan.changed_partition);
  visit("changed_gpus", rollback_plan.changed_gpus);
  visit("requeues", rollback_plan.requeues);
  visit("changed", rollback_plan.changed);
  visit("patience_seconds", rollback_plan.patience_seconds);
  visit("margin_seconds", rollback_plan.margin_seconds);
  visit("truncates_output", rollback_plan.truncates_output);
  visit("own_tasks", rollback_plan.own_tasks);
  visit("own_cpus_per_task", rollback_plan.own_cpus_per_task);
  visit("changed_cores", rollback_plan.changed_cores);
  visit("shares_mps", rollback_plan.shares_mps);
}

template <Is<Edit> E, typename Visitor>
void ForEachField(E& edit, Visitor&& visit) {
  ForEachField(edit.move, visit);
  visit("comment", edit.comment);
  visit("switches", edit.switches);
  visit("switch_wait_seconds", edit.switch_wait_seconds);
  visit("segment", edit.segment);
  visit("prefer", edit.prefer);
  visit("appends_output", edit.appends_output);
  visit("no_default", edit.no_default);
  visit("environment", edit.environment);
  visit("token", edit.token);
  visit("message", edit.message);
}

using Pairs = std::map<std::string, std::string>;

struct Writer {
  std::string message{kHeader};

  void operator()(std::string_view name, const std::string& text) {
    message.append(name).append("=").append(text.c_str()).push_back('\0');
  }
  void operator()(std::string_view name, std::uint64_t number) {
    (*this)(name, std::to_string(number));
  }
  void operator()(std::string_view name, const std::vector<std::string>& list) {
    for (const std::string& text : list) (*this)(name, text);
  }
  void operator()(std::string_view name, const Pairs& pairs) {
    for (const auto& [key, text] : pairs) (*this)(name, Format("{}={}", key, text));
  }
};

bool Read(std::string_view text, std::string& field) {
  field = text;
  return true;
}

bool Read(std::string_view text, bool& field) {
  field = text == "1";
  return field || text == "0";
}

template <std::unsigned_integral Number>
bool Read(std::string_view text, Number& field) {
  const auto number = ParseNumber<Number>(text);
  field = number.value_or(0);
  return number.has_value();
}

bool Read(std::string_view text, std::vector<std::string>& field) {
  field.emplace_back(text);
  return true;
}

bool Read(std::string_view text, Pairs& field) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) return false;
  field[std::string(text.substr(0, equals))] = text.substr(equals + 1);
  return true;
}

template <typename Message>
std::string Write(const Message& message) {
  Writer writer;
  ForEachField(message, writer);
  return writer.message.append(kTrailer);
}

template <typename Message>
Result<Message> Parse(std::string_view text) {
  if (!text.starts_with(kHeader)) {
    return Fail("not a sadvise/1 message; install the same version of plugin and service");
  }
  text.remove_prefix(kHeader.size());
  Message message;
  while (text != kTrailer) {
    const std::size_t end = text.find('\0');
    const std::size_t equals = text.find('=');
    if (end == std::string_view::npos || equals > end) return Fail("the message is cut short");
    bool valid = true;
    ForEachField(message, [&, given = text.substr(0, equals)](std::string_view name, auto& field) {
      if (name == given) valid = Read(text.substr(equals + 1, end - equals - 1), field);
    });
    if (!valid) return Fail("the field {} has a bad value", text.substr(0, equals));
    text.remove_prefix(end + 1);
  }
  return message;
}

// Slurm takes any prefix of an option that no other option shares.
bool WantsParsable(const Request& request) {
  constexpr std::string_view kOption = "--pars";
  if (request.submit_line.find(kOption) != std::string::npos) return true;
  if (request.script.find(kOption) == std::string::npos) return false;
  return std::ranges::any_of(Split(request.script, "\n"), [&](std::string_view line) {
    return line.starts_with("#SBATCH") && line.find(kOption) != line.npos;
  });
}

}  // namespace

std::string MessageFor(const Request& request, std::string_view text) {
  if (request.options.empty() || WantsParsable(request)) return "";
  const Offload offload = ParseJobOptions(request.options).value_or(JobOptions{}).offload;
  const bool wants_no_change = offload == Offload::kOff || offload == Offload::kAdvise;
  if (wants_no_change && request.options.contains("offload")) return "";
  return Format("sadvise: {}", Printable(text));
}

Edit Unanswered(const Request& request) {
  Edit edit;
  edit.message = MessageFor(request, "no answer from the service: the job runs as submitted");
  return edit;
}

std::string Serialise(const Request& request) { return Write(request); }
std::string Serialise(const Edit& edit) { return Write(edit); }

std::string Serialise(const RollbackPlan& rollback_plan) {
  std::string value = Write(rollback_plan);
  std::ranges::replace(value, '\0', '\t');
  return value;
}

Result<RollbackPlan> ParseRollbackPlan(std::string value) {
  std::ranges::replace(value, '\t', '\0');
  return Parse<RollbackPlan>(value);
}

Result<Request> ParseRequest(std::string_view message) { return Parse<Request>(message); }
Result<Edit> ParseEdit(std::string_view message) { return Parse<Edit>(message); }

}  // namespace sadvise::inline protocol
