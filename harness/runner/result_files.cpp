#include "harness/runner/result_files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace equiv::harness {
namespace {

const std::filesystem::path kFolder = std::filesystem::current_path();
std::string answer_name;

}  // namespace

void name_answer(std::string name) { answer_name = std::move(name); }

void leave_answer(const std::string& bytes) { leave_file(answer_name, bytes); }

void leave_file(const std::string& name, const std::string& bytes) {
  const std::filesystem::path draft = kFolder / (name + "-draft");
  if (std::ofstream(draft, std::ios::binary).write(bytes.data(), std::ssize(bytes)).flush()) {
    std::filesystem::rename(draft, kFolder / name);
  }
}

Progress& map_progress() {
  const int file = open((kFolder / kProgressFile).c_str(), O_RDWR | O_CREAT | O_TRUNC, 0600);
  const bool has_room = ftruncate(file, sizeof(Progress)) == 0;
  void* mapping = has_room ? mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
  if (mapping == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "cannot map the progress file");
  close(file);
  return *static_cast<Progress*>(mapping);
}

}  // namespace equiv::harness
