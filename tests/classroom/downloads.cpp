#include "downloads.h"

#include <sys/stat.h>

#include <memory>
#include <set>

#include <archive.h>
#include <archive_entry.h>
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

/// What programWith() was given, or else the whole text.
std::string bodyOf(const std::string& text) {
    const std::size_t start = text.find("(int n) {");
    return start == std::string::npos ? text : trim(text.substr(start + 9, text.find('}', start) - start - 9));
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

std::string archiveOf(const std::string& name, const std::vector<RawMember>& members) {
    const Folder folder;
    const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
    if (name.ends_with(".cu.gz")) {
        archive_write_set_format_raw(writer.get());
        archive_write_add_filter_gzip(writer.get());
    } else if (archive_write_set_format_filter_by_ext(writer.get(), name.c_str()) != ARCHIVE_OK) {
        throw std::runtime_error("libarchive cannot write " + name);
    }
    archive_write_open_filename(writer.get(), (folder / name).c_str());
    for (const RawMember& member : members) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
        archive_entry_set_pathname(entry.get(), member.path.c_str());
        archive_entry_set_mode(entry.get(), member.mode);
        if (S_ISLNK(member.mode)) archive_entry_set_symlink(entry.get(), member.bytes.c_str());
        archive_entry_set_size(entry.get(), S_ISREG(member.mode) ? std::ssize(member.bytes) * member.repeats : 0);
        archive_write_header(writer.get(), entry.get());
        for (unsigned i = 0; i < member.repeats; ++i) {
            archive_write_data(writer.get(), member.bytes.data(), member.bytes.size());
        }
    }
    archive_write_close(writer.get());
    return readFile(folder / name);
}

std::string rarOf(const std::string& path, const std::string& bytes) {
    const auto crcOf = [](const std::string& text) {
        return mz_crc32(0, reinterpret_cast<const unsigned char*>(text.data()), text.size());
    };
    const auto block = [&](char type, unsigned flags, const std::string& fields) {
        const std::string header = type + littleEndian(flags, 2) + littleEndian(7 + fields.size(), 2) + fields;
        return littleEndian(crcOf(header), 2) + header;
    };
    const std::string file = littleEndian(bytes.size(), 4) + littleEndian(bytes.size(), 4) + "\3" +
                             littleEndian(crcOf(bytes), 4) + littleEndian(0, 4) + "\x14\x30" +
                             littleEndian(path.size(), 2) + littleEndian(0100644, 4) + path;
    return std::string("Rar!\x1A\x07\0", 7) + block(0x73, 0, littleEndian(0, 6)) + block(0x74, 0x8000, file) + bytes +
           block(0x7B, 0, "");
}

std::string programWith(const std::string& function, const std::string& body) {
    return "#include <cstdio>\nvoid " + function + "(int n) {" + body + "}\nint main() {}\n";
}

Assignment twoExercises() {
    static const Folder course;
    Assignment assignment;
    assignment.name = "lab1";
    for (const auto& [name, stem] : {std::pair{"08-vector-add", "add"}, std::pair{"09-scale", "scale"}}) {
        const std::string folder = std::string("exercises/") + name;
        const std::string file = std::string(stem) + ".cu";
        const std::string function = std::string(stem) + "All";
        course.write(folder + "/.skeleton/" + file, programWith(function, " // TODO\n"));
        course.write(folder + "/expected.txt", "");
        course.write(folder + "/trials.cpp", "");
        course.write(folder + "/exercise.toml", "format = 1\nfile = '" + file + "'\nfunctions = ['void " + function +
                                                    "(int n)']\n[output]\nfile = 'expected.txt'\n");
        assignment.exercises.push_back({{course.path(), name}, file, 10, {}});
    }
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
        std::map<std::string, std::string> parts;
        for (const auto& [number, answer] : handin.answers) parts[number] = "=" + bodyOf(readFile(answer.file));
        for (const auto& [number, doubt] : handin.doubts) parts[number] += "?";
        students.push_back(handin.student.label + ":");
        for (const auto& [number, part] : parts) students.back() += " " + number + part;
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
    const fs::path folder = intake.handins.at(0).answers.at(number).file.parent_path();
    for (const auto& file : fs::recursive_directory_iterator(folder)) {
        if (file.is_regular_file())
            files.insert(file.path().lexically_relative(folder).string() + "=" + readFile(file));
    }
    return join({files.begin(), files.end()}, " ");
}

} // namespace warpwise::testing
