#include "simulator/ptx/debug_info.h"

#include "simulator/ptx/lexer.h"

namespace warpwise::ptx {
namespace {

// Numbers from the DWARF standard.
namespace tag {
constexpr uint64_t parameter = 0x05, pointer = 0x0f, reference = 0x10, subrange = 0x21, variable = 0x34;
constexpr uint64_t member = 0x0d, pointerToMember = 0x1f, rvalueReference = 0x42;
} // namespace tag
namespace attribute {
constexpr uint64_t location = 0x02, name = 0x03, byteSize = 0x0b, upperBound = 0x2f, abstractOrigin = 0x31;
constexpr uint64_t count = 0x37, memberLocation = 0x38, encoding = 0x3e, type = 0x49;
} // namespace attribute
constexpr uint8_t pushAddress = 0x03, addConstant = 0x23;

// A section's bytes, with the symbols that stand in for some of them.
class Section {
public:
    explicit Section(std::string_view text) {
        Lexer lexer(text);
        unsigned width = 1;
        while (!lexer.atEnd()) {
            if (const auto type = lexer.atDirective() ? typeNamed(lexer.peek().text.substr(1)) : std::nullopt) {
                width = bytesOf(*type);
                lexer.take();
            } else if (lexer.peek().kind == Token::Kind::word) {
                const std::string_view symbol = lexer.take().text;
                if (lexer.accept(":")) continue;
                symbols_[bytes_.size()] = symbol;
                if (lexer.accept("+") || lexer.accept("-")) lexer.take();
                append(0, width);
            } else if (!lexer.accept(",")) {
                append(lexer.takeInteger(), width);
            }
        }
    }

    bool atEnd() const { return cursor >= bytes_.size(); }

    uint64_t fixed(unsigned width) {
        uint64_t value = 0;
        for (unsigned i = 0; i < width; i++) {
            if (atEnd()) throw SyntaxError("DWARF ends early");
            value |= uint64_t{bytes_[cursor++]} << (8 * i);
        }
        return value;
    }

    uint64_t variableLength() {
        uint64_t value = 0;
        for (unsigned shift = 0;; shift += 7) {
            const uint64_t byte = fixed(1);
            if (shift < 64) value |= (byte & 0x7f) << shift;
            if (byte < 0x80) return value;
        }
    }

    std::string string() {
        std::string text;
        while (const auto c = static_cast<char>(fixed(1))) text += c;
        return text;
    }

    std::string_view symbol() {
        const auto found = symbols_.find(cursor);
        cursor += 8;
        return found == symbols_.end() ? std::string_view() : found->second;
    }

    size_t cursor = 0;

private:
    void append(uint64_t value, unsigned width) {
        for (unsigned i = 0; i < width; i++) bytes_.push_back(static_cast<uint8_t>(value >> (8 * i)));
    }

    std::vector<uint8_t> bytes_;
    std::unordered_map<size_t, std::string_view> symbols_;
};

struct Abbreviation {
    uint64_t tag = 0;
    bool hasChildren = false;
    std::vector<std::pair<uint64_t, uint64_t>> attributesAndForms;
};

struct Entry {
    Encoding encoding = Encoding::other;
    uint64_t tag = 0, type = 0, origin = 0, byteSize = 0, count = 0, offset = 0;
    std::string name;
    std::string_view symbol;
    std::vector<uint64_t> dimensions;
    std::vector<const Entry*> members;
};

using Entries = std::map<uint64_t, Entry>;

std::map<uint64_t, Abbreviation> readAbbreviations(Section section) {
    std::map<uint64_t, Abbreviation> table;
    while (const uint64_t code = section.variableLength()) {
        Abbreviation& abbreviation = table[code];
        abbreviation.tag = section.variableLength();
        abbreviation.hasChildren = section.fixed(1) != 0;
        while (true) {
            const uint64_t name = section.variableLength();
            const uint64_t form = section.variableLength();
            if (name == 0) break;
            abbreviation.attributesAndForms.emplace_back(name, form);
        }
    }
    return table;
}

void readExpression(Section& section, uint64_t length, Entry& entry) {
    const size_t end = section.cursor + length;
    const uint64_t first = length > 1 ? section.fixed(1) : 0;
    if (first == addConstant) entry.offset = section.variableLength();
    if (length >= 9 && first == pushAddress) {
        entry.symbol = section.symbol();
        if (section.cursor < end && section.fixed(1) == addConstant) entry.offset = section.variableLength();
        if (section.cursor != end) entry.symbol = {}; // the variable is not simply at that address
    }
    section.cursor = end;
}

Encoding encodingNumbered(uint64_t number) {
    constexpr uint64_t boolean = 2, floating = 4, signedInt = 5, signedChar = 6, unsignedInt = 7, unsignedChar = 8;
    if (number == signedInt || number == signedChar) return Encoding::signedInteger;
    if (number == boolean || number == unsignedInt || number == unsignedChar) return Encoding::unsignedInteger;
    return number == floating ? Encoding::floatingPoint : Encoding::other;
}

void readAttribute(Section& section, uint64_t name, uint64_t form, Entry& entry) {
    static const std::map<uint64_t, unsigned> fixedWidths = {{0x01, 8}, {0x05, 2}, {0x06, 4}, {0x07, 8}, {0x0b, 1},
                                                             {0x0c, 1}, {0x0e, 4}, {0x10, 8}, {0x11, 1}, {0x12, 2},
                                                             {0x13, 4}, {0x14, 8}, {0x17, 4}, {0x19, 0}};
    static const std::map<uint64_t, unsigned> blockLengthWidths = {{0x0a, 1}, {0x03, 2}, {0x04, 4}};
    constexpr uint64_t inlineString = 0x08, signedNumber = 0x0d, unsignedNumber = 0x0f;

    uint64_t value = 0;
    if (const auto width = fixedWidths.find(form); width != fixedWidths.end()) {
        value = section.fixed(width->second);
    } else if (const auto block = blockLengthWidths.find(form); block != blockLengthWidths.end()) {
        const uint64_t length = section.fixed(block->second);
        if (name == attribute::location || name == attribute::memberLocation) readExpression(section, length, entry);
        else section.cursor += length;
    } else if (form == inlineString) {
        std::string text = section.string();
        if (name == attribute::name) entry.name = std::move(text);
    } else if (form == signedNumber || form == unsignedNumber) {
        value = section.variableLength();
    } else {
        throw SyntaxError("unknown DWARF form");
    }
    if (name == attribute::type) entry.type = value;
    if (name == attribute::abstractOrigin) entry.origin = value;
    if (name == attribute::byteSize) entry.byteSize = value;
    if (name == attribute::encoding) entry.encoding = encodingNumbered(value);
    if (name == attribute::count) entry.count = value;
    if (name == attribute::upperBound) entry.count = value + 1;
}

Entries readEntries(Section section, const std::map<uint64_t, Abbreviation>& abbreviations) {
    constexpr size_t unitHeaderSize = 11;
    Entries entries;
    std::vector<Entry*> parents;
    section.cursor = unitHeaderSize;
    while (!section.atEnd()) {
        const size_t start = section.cursor;
        const uint64_t code = section.variableLength();
        if (code == 0 && !parents.empty()) parents.pop_back();
        if (code == 0) continue;
        const auto abbreviation = abbreviations.find(code);
        if (abbreviation == abbreviations.end()) throw SyntaxError("unknown DWARF abbreviation");
        Entry& entry = entries[start];
        entry.tag = abbreviation->second.tag;
        for (const auto& [name, form] : abbreviation->second.attributesAndForms) {
            readAttribute(section, name, form, entry);
        }
        if (!parents.empty() && entry.tag == tag::subrange) parents.back()->dimensions.push_back(entry.count);
        if (!parents.empty() && entry.tag == tag::member) parents.back()->members.push_back(&entry);
        if (abbreviation->second.hasChildren) parents.push_back(&entry);
    }
    return entries;
}

void describeType(const Entries& entries, uint64_t type, SourceVariable& variable, int depth);

void addFields(const Entries& entries, const Entry& structure, SourceVariable& variable, int depth) {
    constexpr int deepest = 2;
    constexpr size_t mostMembers = 32;
    if (depth > deepest || structure.members.size() > mostMembers) return;
    for (const Entry* member : structure.members) {
        SourceVariable inner;
        describeType(entries, member->type, inner, depth + 1);
        if (inner.isPointer) continue;
        if (!inner.dimensions.empty()) inner.fields = {{member->name, 0, inner.elementSize, inner.dimensions}};
        for (ArrayField& field : inner.fields) variable.fields.emplace_back(std::move(field)).offset += member->offset;
    }
}

// Follows a type through its qualifiers, aliases and array bounds to something with a size.
void describeType(const Entries& entries, uint64_t type, SourceVariable& variable, int depth) {
    constexpr int longestChain = 64;
    uint64_t elements = 1;
    for (int step = 0; step < longestChain && entries.contains(type); step++) {
        const Entry& entry = entries.at(type);
        if (entry.tag == tag::pointerToMember) return;
        const bool points =
            entry.tag == tag::pointer || entry.tag == tag::reference || entry.tag == tag::rvalueReference;
        if (points && !variable.isPointer && variable.dimensions.empty()) {
            variable.isPointer = true;
            variable.size = 8;
        } else if (points || entry.byteSize != 0) {
            variable.elementSize = points ? 8 : entry.byteSize;
            variable.encoding = entry.encoding;
            if (!variable.isPointer) variable.size = elements * variable.elementSize;
            if (depth == 0 || !variable.isPointer) addFields(entries, entry, variable, depth);
            return;
        }
        for (const uint64_t count : entry.dimensions) {
            elements *= count;
            variable.dimensions.push_back(count);
        }
        type = entry.type;
    }
}

} // namespace

DebugInfo readDebugInfo(const Module& module) {
    if (!module.sections.contains(".debug_abbrev") || !module.sections.contains(".debug_info")) return {};
    Entries entries;
    try {
        const auto abbreviations = readAbbreviations(Section(module.sections.at(".debug_abbrev")));
        entries = readEntries(Section(module.sections.at(".debug_info")), abbreviations);
    } catch (const SyntaxError&) {
        return {};
    }
    DebugInfo info;
    for (const auto& [start, entry] : entries) {
        if (entry.symbol.empty() || (entry.tag != tag::variable && entry.tag != tag::parameter)) continue;
        const Entry& declared = entries.contains(entry.origin) ? entries.at(entry.origin) : entry;
        SourceVariable variable;
        variable.name = declared.name;
        variable.offset = entry.offset;
        describeType(entries, declared.type, variable, 0);
        info[entry.symbol].push_back(std::move(variable));
    }
    return info;
}

} // namespace warpwise::ptx
