#include <SDL.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <vector>

#include "front_end.hpp"
#include "pong_types.hpp"

namespace pong {
namespace {

constexpr int sample_rate = 48'000;

/// The sound device, and the samples that this frame will send it.
struct Speaker {
  SDL_AudioDeviceID device;
  std::vector<float> samples;
};

void start_tune(prefab::World& world, const PlaySound& sound, prefab::Entity /*source*/) {
  prefab::PrefabRef tune;
  world.query<const Sounds>().each([&](const Sounds& sounds) {
    if (const prefab::PrefabRef* found = sounds.by_clip.find(sound.clip.view())) tune = *found;
  });
  if (tune) {
    world.get<Tune>(world.spawn(tune).value()).volume *= sound.volume;
  } else {
    std::fprintf(stderr, "pong: there is no tune for the clip '%s'\n", sound.clip.c_str());
  }
}

/// Keeps the device 40 ms ahead.
void prepare_samples(prefab::Singleton<Speaker> speaker) {
  constexpr std::size_t wanted = sample_rate / 25;
  const std::size_t queued = SDL_GetQueuedAudioSize(speaker->device) / sizeof(float);
  speaker->samples.assign(wanted - std::min(queued, wanted), 0);
}

void mix(prefab::Entity entity, Tune& tune, prefab::Singleton<Speaker> speaker,
         prefab::Recorder& recorder) {
  for (float& sample : speaker->samples) {
    const float seconds = static_cast<float>(tune.played++) / sample_rate;
    float note = 0;
    const float progress = std::modf(seconds / tune.note_seconds, &note);
    if (note >= static_cast<float>(tune.pitches.size())) {
      recorder.on(entity).destroy();
      return;
    }
    const float turns = tune.pitches[static_cast<std::size_t>(note)] * progress * tune.note_seconds;
    sample += tune.volume * (1 - progress) * std::sin(2 * std::numbers::pi_v<float> * turns);
  }
}

void send_samples(prefab::Singleton<const Speaker> speaker) {
  SDL_QueueAudio(speaker->device, speaker->samples.data(),
                 static_cast<Uint32>(speaker->samples.size() * sizeof(float)));
}

}  // namespace

void set_up_audio(prefab::Manager& audio, const prefab::Manager& model) {
  const SDL_AudioSpec format{
      .freq = sample_rate, .format = AUDIO_F32SYS, .channels = 1, .samples = 512};
  const SDL_AudioDeviceID device = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0
                                       ? SDL_OpenAudioDevice(nullptr, 0, &format, nullptr, 0)
                                       : 0;
  if (device == 0) {
    std::fprintf(stderr, "pong: playing without sound: %s\n", SDL_GetError());
    return;
  }
  SDL_PauseAudioDevice(device, 0);

  audio.world().emplace_singleton<Speaker>(device);
  audio.spawn_at_start("SoundBank").listen<PlaySound>(model);
  audio.world().subscribe(start_tune);
  audio.schedule().add("prepare", prepare_samples).add("mix", mix).add("send", send_samples);
}

}  // namespace pong
