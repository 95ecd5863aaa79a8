#include <algorithm>

#include "advisor/policy/sections.h"

namespace sadvise::policy {
namespace {

Regex ReadPattern(const YamlValue& value, bool needs_group) {
  const auto pattern = Regex::Compile(value.Line());
  if (!pattern) value.Refuse(Format("{}: {}", value.key(), pattern.error().message));
  if (needs_group && !pattern->HasGroup()) {
    value.Refuse(Format("{} has no group; put ( ) around the part that counts", value.key()));
  }
  return *pattern;
}

IdentityPattern ReadIdentity(const YamlValue& item) {
  item.AllowOnly({"name", "field", "pattern", "commands", "per_folder", "anonymous"});
  IdentityPattern identity{.name = item.Get("name").Line()};
  if (const auto value = item.Find("field")) identity.field = value->Word<IdentityField>();
  if (const auto value = item.Find("commands")) identity.commands = value->Lines();
  if (const auto value = item.Find("per_folder")) identity.per_folder = value->Flag();
  if (const auto value = item.Find("anonymous")) identity.anonymous = value->Flag();
  identity.pattern = ReadPattern(item.Get("pattern"), !identity.anonymous);
  return identity;
}

void CheckVariableName(const std::string& name, const YamlValue& place) {
  if (name.empty() || std::isdigit(static_cast<unsigned char>(name.front())) != 0 ||
      !std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) || c == '_'; }) ||
      name.starts_with("SLURM"))
    place.Refuse(
        Format("'{}' cannot be set; use letters, digits and _, and none of Slurm's", name));
}

RatePattern ReadRate(const YamlValue& section) {
  section.AllowOnly({"seconds", "value", "unit", "logs"});
  RatePattern rate{ReadPattern(section.Get("seconds"), true),
                   ReadPattern(section.Get("value"), true), section.Get("unit").Line()};
  if (const auto value = section.Find("logs")) rate.logs = value->Lines();
  return rate;
}

Application ReadApplication(const YamlValue& item) {
  item.AllowOnly({"name", "commands", "batch_variables", "progress", "advice", "link", "only_with",
                  "needs_gpu", "without_gpu", "rate", "rate_table", "threads_variable"});
  Application application{item.Get("name").Line(), item.Get("commands").Lines()};
  if (const auto variables = item.Find("batch_variables")) {
    for (const YamlValue& entry : variables->Entries()) {
      CheckVariableName(entry.key(), entry);
      application.batch_variables[entry.key()] = entry.Line();
    }
  }
  if (const auto value = item.Find("progress")) application.progress = ReadPattern(*value, true);
  if (const auto value = item.Find("advice")) application.advice = value->Line();
  if (const auto value = item.Find("link")) application.link = value->Line();
  if (const auto value = item.Find("only_with")) application.only_with = value->Lines();
  if (const auto value = item.Find("needs_gpu")) application.needs_gpu = value->Lines();
  if (const auto value = item.Find("without_gpu")) application.without_gpu = value->Line();
  if (const auto value = item.Find("rate")) application.rate = ReadRate(*value);
  if (const auto table = item.Find("rate_table")) {
    table->AllowOnly({"seconds", "value", "unit"});
    application.rate_table = {table->Get("seconds").Line(), table->Get("value").Line(),
                              table->Get("unit").Line()};
  }
  if (const auto value = item.Find("threads_variable"))
    CheckVariableName(application.threads_variable = value->Line(), *value);
  return application;
}

}  // namespace

void ReadCatalogue(const YamlValue& root, Policy& policy) {
  for (const YamlValue& item : root.ItemsAt("identities")) {
    policy.identities.push_back(ReadIdentity(item));
  }
  for (const YamlValue& item : root.ItemsAt("applications")) {
    policy.applications.push_back(ReadApplication(item));
  }
}

}  // namespace sadvise::policy
