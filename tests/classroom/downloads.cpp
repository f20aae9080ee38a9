#include "downloads.h"

#include <memory>
#include <set>

#include <miniz/miniz.h>

namespace warpwise::testing {
namespace {

std::string littleEndian(std::size_t number, int size) {
    std::string bytes;
    for (int i = 0; i < size; ++i) bytes += static_cast<char>(number >> (8 * i));
    return bytes;
}

std::string deflated(const RawMember& member) {
    static const auto compressor = std::make_unique<tdefl_compressor>();
    std::string packed;
    const auto append = [](const void* piece, int size, void* text) -> mz_bool {
        static_cast<std::string*>(text)->append(static_cast<const char*>(piece), size);
        return MZ_TRUE;
    };
    tdefl_init(compressor.get(), append, &packed, 1);
    for (unsigned i = 0; i < member.repeats; ++i) {
        tdefl_compress_buffer(compressor.get(), member.bytes.data(), member.bytes.size(), TDEFL_NO_FLUSH);
    }
    tdefl_compress_buffer(compressor.get(), "", 0, TDEFL_FINISH);
    return packed;
}

} // namespace

std::string zipOf(const std::vector<RawMember>& members) {
    std::string body;
    std::string index;
    for (const RawMember& member : members) {
        const std::string packed = member.bytes.empty() ? "" : deflated(member);
        mz_ulong crc = 0;
        for (unsigned i = 0; i < member.repeats; ++i) {
            crc = mz_crc32(crc, reinterpret_cast<const unsigned char*>(member.bytes.data()), member.bytes.size());
        }
        const std::string fields = littleEndian(20, 2) + littleEndian(member.flags, 2) +
                                   littleEndian(packed.empty() ? 0 : MZ_DEFLATED, 2) + littleEndian(0, 4) +
                                   littleEndian(crc ^ member.crcError, 4) + littleEndian(packed.size(), 4) +
                                   littleEndian(member.statedSize.value_or(member.bytes.size() * member.repeats), 4) +
                                   littleEndian(member.path.size(), 2) + littleEndian(0, 2);
        index += "PK\1\2\x14\3" + fields + littleEndian(0, 6) + littleEndian(member.mode << 16, 4) +
                 littleEndian(body.size(), 4) + member.path;
        body += "PK\3\4" + fields + member.path + packed;
    }
    return body + index + "PK\5\6" + littleEndian(0, 4) + littleEndian(members.size(), 2) +
           littleEndian(members.size(), 2) + littleEndian(index.size(), 4) + littleEndian(body.size(), 4) +
           littleEndian(0, 2);
}

Assignment twoExercises() {
    Assignment assignment;
    assignment.name = "lab1";
    assignment.exercises = {{{"", "08-vector-add"}, "add.cu", 10, {}}, {{"", "09-scale"}, "scale.cu", 10, {}}};
    return assignment;
}

Taken::Taken(const fs::path& download, const Assignment& assignment)
    : intake(takeIn(assignment, download, staging.path())) {}

Taken::Taken(const std::vector<RawMember>& members, bool isZipped, const Assignment& assignment) {
    const Folder folder;
    if (isZipped) {
        folder.write("download.zip", zipOf(members));
    } else {
        for (const RawMember& member : members) folder.write("download/" + member.path, member.bytes);
    }
    intake = takeIn(assignment, folder / (isZipped ? "download.zip" : "download"), staging.path());
}

std::string Taken::summary() const {
    std::vector<std::string> students;
    for (const Handin& handin : intake.handins) {
        students.push_back(handin.student.label + (handin.doubts.empty() ? ":" : "?:"));
        for (const auto& [number, answer] : handin.answers)
            students.back() += " " + number + "=" + readFile(answer.file);
    }
    return join(students, " | ");
}

std::string Taken::noticesFor(const std::string& label) const {
    std::string text;
    for (const Notice& notice : intake.notices) text += notice.student == label ? notice.text + "\n" : "";
    return text;
}

std::string Taken::filesBeside(const std::string& number) const {
    std::set<std::string> files;
    for (const auto& file : fs::directory_iterator(intake.handins.at(0).answers.at(number).file.parent_path())) {
        files.insert(file.path().filename().string() + "=" + readFile(file));
    }
    return join({files.begin(), files.end()}, " ");
}

} // namespace warpwise::testing
