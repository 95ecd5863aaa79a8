#include "profiler/inject/cupti/cupti_source.h"

#include "profiler/inject/core/notes.h"
#include "profiler/inject/cupti/call_site.h"
#include "profiler/inject/cupti/later_client.h"

namespace sadvise::inject::cupti {

Result<> CuptiSource::Load(const Listeners& listeners) {
  listeners_ = listeners;
  if (CalledFromCupti()) return Fail("{}", core::kSteppedAside);
  const auto api = LoadCupti(driver_.MajorVersion());
  if (!api) return Fail("{}", api.error().message);
  session_.emplace(*api, collector_);
  if (!session_->RegisterForRecords()) return Fail("{}", core::kSteppedAside);
  const auto cupti = interpose::LoadedModule::Holding(reinterpret_cast<Word>(api->next_record));
  if (!cupti || !HookDriver(driver_.library(), *cupti, *listeners.hooked_calls) ||
      (api->jobs_library != nullptr &&
       !InterceptLaterClients(api->jobs_library, listeners.on_later_client))) {
    return Fail("sadvise could not watch for other profilers, so it did not trace.");
  }
  return {};
}

core::GpuReading CuptiSource::ReadGpu(std::optional<std::uint32_t> device) {
  core::GpuReading reading = utilisation_.Read(driver_, device);
  reading.in_call = gate_.AnyThreadEntered();
  return reading;
}

}  // namespace sadvise::inject::cupti
