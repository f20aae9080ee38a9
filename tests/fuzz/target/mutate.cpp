// A seeded stand-in for libFuzzer, which g++ lacks: feeds the target damaged copies of the PTX on standard input.
#include <cstdint>
#include <iostream>
#include <iterator>
#include <random>
#include <string>
#include <vector>

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

int main() {
    const std::string original(std::istreambuf_iterator<char>(std::cin), {});
    const std::vector<std::string> splinters = {"{",
                                                "}",
                                                "[",
                                                "(",
                                                "\"",
                                                "\\",
                                                "/*",
                                                "::",
                                                "-",
                                                "0x",
                                                "0f",
                                                "1e",
                                                "99999999999999999999",
                                                "[4294967295]",
                                                ".align 0",
                                                "<"};
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the test must repeat
    unsigned accepted = 0;
    constexpr unsigned rounds = 1500;
    for (unsigned round = 0; round < rounds; round++) {
        std::string text = original;
        for (unsigned changes = round % 4; changes > 0 && !text.empty(); changes--) {
            const size_t at = random() % text.size();
            switch (random() % 5) {
                case 0: text[at] = static_cast<char>(random()); break;
                case 1: text.erase(at, random() % 40); break;
                case 2: text.insert(at, splinters[random() % splinters.size()]); break;
                case 3: text.insert(at, text.substr(random() % text.size(), random() % 200)); break;
                default: text.resize(at);
            }
        }
        const std::vector<uint8_t> exact(text.begin(), text.end()); // so that reading one byte too far is caught
        accepted += LLVMFuzzerTestOneInput(exact.data(), exact.size()) == 0 ? 1 : 0;
    }
    std::cout << accepted << " of " << rounds << " parsed\n";
    return accepted >= rounds / 4 && accepted < rounds ? 0 : 1;
}
