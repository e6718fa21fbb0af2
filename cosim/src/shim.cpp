// SPDX-License-Identifier: MIT OR Apache-2.0
// A C interface to any Verilated network, whose class is always Vtop. It knows no behaviour:
// the caller reads and writes the ports and the probes in place.
#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "Vtop.h"
#include "verilated.h"
#include "verilated_syms.h"

#if VM_TRACE_FST
#include "verilated_fst_c.h"
using Wave = VerilatedFstC;
#elif VM_TRACE
#include "verilated_vcd_c.h"
using Wave = VerilatedVcdC;
#endif

#define EXPORT extern "C" __attribute__((visibility("default")))

namespace {

struct Counter {
  const uint32_t* count;
  const char* file;
  int line, column;
  const char* kind;
};

// The line coverage counters of the design that is being made.
thread_local std::vector<Counter> counters;

struct Simulation {
  VerilatedContext context;
  std::unique_ptr<Vtop> top;
  std::vector<Counter> counters;
#if VM_TRACE
  Wave wave;
#endif
  // Why the waveform could not be written, as an errno.
  int wave_error = 0;
};

thread_local bool is_writing_wave = false;

// A full disk must not end the run. Of Verilator's writers one calls it fatal, and one says nothing.
template <typename Action>
void write_wave(Simulation* simulation, Action action) {
  errno = 0;
  is_writing_wave = true;
  action();
  is_writing_wave = false;
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO) simulation->wave_error = errno;
}

// Why the design last ended the simulation.
thread_local std::string stopped;

std::string place(const char* what, const char* file, int line) {
  const bool is_placed = file != nullptr && *file != '\0';
  return is_placed ? std::string(what) + " at " + file + ":" + std::to_string(line) : what;
}

}  // namespace

// Verilator's own versions of these can end the process, at worst with status 0.
void vl_finish(const char* file, int line, const char*) { stopped = place("$finish", file, line); }
void vl_stop(const char* file, int line, const char*) { stopped = place("$stop", file, line); }
void vl_fatal(const char* file, int line, const char*, const char* message) {
  if (!is_writing_wave) throw std::runtime_error(place(message, file, line));
}

void flitwise_cover(const uint32_t* count, const char* file, int line, int column, const char* kind) {
  counters.push_back({count, file, line, column, kind});
}

// Registers start at random, so a design that relies on anything but `rst` is found out.
EXPORT Simulation* flitwise_open(int seed, [[maybe_unused]] const char* wave_file) {
  auto simulation = new Simulation;
  simulation->context.threads(1);
  simulation->context.randReset(2);
  simulation->context.randSeed(seed);
  simulation->context.traceEverOn(VM_TRACE);
  simulation->top = std::make_unique<Vtop>(&simulation->context, "TOP");
  simulation->counters.swap(counters);
#if VM_TRACE
  simulation->top->trace(&simulation->wave, 99);
  if (*wave_file != '\0') write_wave(simulation, [&] { simulation->wave.open(wave_file); });
#endif
  return simulation;
}

// Closes the waveform. Returns the errno of a write to it that failed, or 0.
EXPORT int flitwise_end_wave(Simulation* simulation) {
#if VM_TRACE
  write_wave(simulation, [&] { simulation->wave.close(); });
#endif
  return simulation->wave_error;
}

EXPORT void flitwise_close(Simulation* simulation, const char* coverage_file) {
  Verilated::threadContextp(&simulation->context);
  if (*coverage_file != '\0') {
    std::ofstream out(coverage_file);
    for (const auto& [count, file, line, column, kind] : simulation->counters) {
      out << *count << '\t' << file << '\t' << line << ':' << column << ' ' << kind << '\n';
    }
  }
  flitwise_end_wave(simulation);
  delete simulation;
}

// The storage of a port of the top module, or null.
EXPORT void* flitwise_port(Simulation* simulation, const char* name, size_t* bytes) {
#define PORT(verilog_name, port)                \
  if (std::strcmp(name, verilog_name) == 0) {   \
    *bytes = sizeof(simulation->top->port);     \
    return (void*)&simulation->top->port;       \
  }
#include "ports.h"
  return nullptr;
}

// The storage of a public signal inside the design, or null.
EXPORT void* flitwise_probe(Simulation* simulation, const char* scope_name, const char* name,
                            size_t* bytes) {
  const VerilatedScope* scope = simulation->context.scopeFind(scope_name);
  const VerilatedVar* signal = scope != nullptr ? scope->varFind(name) : nullptr;
  if (signal == nullptr) return nullptr;
  *bytes = signal->entSize();
  return signal->datap();
}

// Lets the design settle. Returns why it has stopped, or null.
EXPORT const char* flitwise_settle(Simulation* simulation) {
  // A thread may take turns with several designs.
  if (Verilated::threadContextp() != &simulation->context) Verilated::threadContextp(&simulation->context);
  stopped.clear();
  try {
    simulation->top->eval();
  } catch (const std::exception& error) {
    stopped = error.what();
  }
#if VM_TRACE
  if (simulation->wave.isOpen()) write_wave(simulation, [&] { simulation->wave.dump(simulation->context.time()); });
#endif
  simulation->context.timeInc(5);
  return stopped.empty() ? nullptr : stopped.c_str();
}
